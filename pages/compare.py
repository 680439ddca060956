import pandas as pd
import streamlit as st

from govtext_core.analysis.comparison import on_common_rows, paired_gain
from govtext_core.analysis.metrics import Scores
from govtext_core.charts.curves import curve_chart
from govtext_core.charts.intervals import interval_chart
from govtext_core.i18n import _
from govtext_core.workspace.runs import list_runs
from pages.widgets.context import current_run, need_corpus, point_to, workspace
from pages.widgets.studies import findings, means_over_seeds, queue_study
from pages.widgets.tables import show_messages, show_table
from pages.widgets.text import heading, plain, section

heading(_("Compare"), _("Which model is best on the same test messages, and is the difference real?"))
saved = need_corpus()
if saved.roles.label:
    queue_study(saved)
tested = [
    run for run in list_runs(workspace()) if run.corpus_id == saved.id and run.record.accuracy is not None
]
if not tested:
    point_to("train", _("No model has been tested on this corpus yet."), _("Train"))

runs = {f"{run.name} #{len(tested) - at}": run for at, run in enumerate(tested)}
lead = next((run.record for run in tested if run == current_run()), tested[0].record)
alike = [
    name
    for name, run in runs.items()
    if (run.record.roles.label, run.record.plan.splitting) == (lead.roles.label, lead.plan.splitting)
]
names = st.multiselect(_("Models"), runs, alike[:16], placeholder=_("Choose models"))
if not names:
    st.stop()
common = dict(zip(names, on_common_rows([runs[name].predictions for name in names]), strict=True))
if common[names[0]].empty:
    st.info(_("These models have no test messages with the same label in common."))
    st.stop()
scores = {name: Scores.of(rows["label"], rows["predicted"]) for name, rows in common.items()}
names.sort(key=lambda name: -scores[name].accuracy.value)
right = {name: (rows["label"] == rows["predicted"]).to_numpy() for name, rows in common.items()}

section(_("Leaderboard"))
st.caption(
    _("On the {n} test messages that all of them share; lines are 95% intervals.", n=len(right[names[0]]))
)
st.altair_chart(interval_chart({name: scores[name].accuracy for name in names}, _("Accuracy")))
board = [
    {
        _("Model"): name,
        **{_(figure): estimate.value for figure, estimate in scores[name].headline.items()},
        _("Really behind the first?"): _("yes")
        if paired_gain(right[name], right[names[0]]).is_real
        else _("no"),
        _("Seconds"): round(runs[name].record.seconds or 0),
        "MB": round(runs[name].model_bytes / 1e6, 1),
    }
    for name in names
]
show_table(pd.DataFrame(board), "leaderboard", percent=map(_, scores[names[0]].headline))
means_over_seeds(tested)

pair, classes, curves, own = st.tabs(
    [_("Two models"), _("F1 by class"), _("Learning curves"), _("A model's own findings")]
)
with pair:
    left, other = st.columns(2)
    a, b = left.selectbox("A", names, min(1, len(names) - 1)), other.selectbox("B", names)
    gain = paired_gain(right[a], right[b])
    figures = {"gain": 100 * gain.value, "low": 100 * gain.low, "high": 100 * gain.high, "p": gain.p_value}
    st.info(
        plain(
            _(
                "B less A: {gain:+.1f} points "
                "(95% interval {low:+.1f} to {high:+.1f}; McNemar's p = {p:.3f}).",
                **figures,
            )
        )
        + " "
        + (_("The difference is real.") if gain.is_real else _("The difference could be chance."))
    )
    answers = pd.DataFrame(
        {_("Label"): common[a]["label"], "A": common[a]["predicted"], "B": common[b]["predicted"]}
    )
    differing = answers[answers["A"] != answers["B"]]
    st.write(_("They disagree on {n} messages.", n=len(differing)))
    show_messages(runs[a].corpus, differing, "disagreements")
with classes:
    f1 = pd.DataFrame({name: scores[name].per_class["f1"] for name in names})
    show_table(f1.reset_index(names=_("Class")), "f1_by_class", percent=names)
with curves:
    if learned := {name: runs[name].record.curves for name in names if runs[name].record.curves}:
        shown = (
            ("validation_accuracy", _("Validation accuracy"), ".1%"),
            ("validation_loss", _("Validation loss"), ".2f"),
        )
        for column, (figure, title, number) in zip(st.columns(2), shown, strict=True):
            column.altair_chart(
                curve_chart({name: (points, figure) for name, points in learned.items()}, title, number)
            )
    else:
        st.caption(_("Only networks have learning curves."))
with own:
    findings({name: runs[name] for name in names})
