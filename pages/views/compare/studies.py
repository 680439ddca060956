"""The papers' tables: queueing one, and reading what came of it."""

import streamlit as st

from govtext_core.evaluation.metrics import ENOUGH
from govtext_core.i18n import _, catalogue, language
from govtext_core.training.findings import WAY
from govtext_core.training.plan import Plan
from govtext_core.training.run import check_labels
from govtext_core.training.studies import STUDIES, study_plans
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.jobs import submit
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.seeds import means_over_seeds
from govtext_core.workspace.tasks.training import Training
from pages.widgets.actions import action_button
from pages.widgets.context import workspace
from pages.widgets.plan import choose_encoder, choose_preset, forecast, ratio
from pages.widgets.tables import show_table
from pages.widgets.text import plain, section


def queue_study(saved: SavedCorpus) -> None:
    folded = st.expander(
        _("Repeat a table from a paper"), icon=":material/science:", key="study", on_change="rerun"
    )
    if not folded.open:  # the forecast imports torch
        return
    with folded:
        corpus, label = saved.open(), saved.roles.label
        study = st.selectbox(_("Table"), STUDIES, format_func=_)
        first, second, third = st.columns(3)
        with first:
            preset = choose_preset()
        sizes = second.multiselect(_("Training : test"), [0.5, 0.4, 0.3, 0.2], [0.2], ratio, placeholder="—")
        seeds = third.number_input(_("Number of seeds"), 1, 10)
        has_encoder = any(row.model in ("cst-sca", "encoder") for row in STUDIES[study])
        base = Plan(preset=preset, settings=choose_encoder(corpus) if has_encoder else {})
        tda = saved.augmentation.model_copy(update={"method": "tda"})
        plans = study_plans(study, base, tda, sizes, list(range(seeds)))
        forecast(plans, corpus)

        def queue() -> None:
            check_labels(corpus)
            for plan in plans:
                submit(workspace(), Training.named(saved, label, plan))
            st.session_state["study_queued"] = True

        if st.session_state.pop("study_queued", False):
            st.switch_page("pages/train.py")
        target = saved.id, *(plan.model_dump_json() for plan in plans)
        action_button(
            _("Queue {n} runs", n=len(plans)), queue, "study", target, type="primary", disabled=not plans
        )


def over_seeds(runs: list[SavedRun]) -> None:
    runs = [run for run in runs if len(run.predictions) >= ENOUGH]
    if len({(run.record.plan.seed, run.record.plan.splitting) for run in runs}) < 2:
        return
    section(_("Over all splits and seeds"))
    figures = {"mean": _("Mean accuracy"), "std": _("Standard deviation")}
    names = {
        "label": _("Label"),
        "model": _("Model"),
        "classes": _("Classes learned"),
        "size": _("Number of seeds"),
    }
    show_table(means_over_seeds(runs).rename(columns=names | figures), "means", percent=figures.values())


def findings(runs: dict[str, SavedRun]) -> None:
    having = [name for name, run in runs.items() if run.record.findings]
    if not having:
        st.caption(_("These models found nothing further to show."))
        return
    words = catalogue(language.get())
    for number, (title, table) in enumerate(runs[st.selectbox(_("Model"), having)].findings.items()):
        st.markdown(f"**{plain(_(title))}**")
        # The cells of the other columns are the user's words.
        ours = table.columns.intersection(["Feature", "Algorithm", "Polarity", WAY])
        shown = table.replace(dict.fromkeys(ours, words)) if words else table
        percent = map(_, table.columns.intersection(["Accuracy", "Share routed", "Right among those"]))
        show_table(shown.rename(columns=words).round(3), f"findings_{number}", percent, subject=_(title))
