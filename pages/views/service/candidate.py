"""A candidate beside the model in service."""

import pandas as pd
import streamlit as st

from govtext_core.corpus.label_heading import label_heading
from govtext_core.evaluation.comparison import paired_gain
from govtext_core.evaluation.metrics import Scores
from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD, ROUTE
from govtext_core.workspace.desk import Desk
from pages.widgets.review.scores import explained
from pages.widgets.tables import show_messages, show_table


def show_comparison(desk: Desk, serving: pd.DataFrame, candidate: pd.DataFrame) -> None:
    """Show two models' answers side by side. Both tables have the same rows and labels."""
    if serving.empty:
        st.warning(_("There is no labelled test message that neither model has learned from."))
        return
    old, new = (said["predicted"] == said["label"] for said in (serving, candidate))
    gain = paired_gain(old.to_numpy(), new.to_numpy())
    if not gain.is_real:
        st.info(_("The difference is too small to tell from chance."))
    elif gain.value > 0:
        st.success(_("The candidate is better, by more than chance."))
    else:
        st.error(_("The candidate is worse, by more than chance."))
    st.caption(
        _(
            "On {n} test messages that neither model learned from, it mends {mended} errors and makes "
            "{broken} new ones: {gain:+.1f} points (95% interval: {low:+.1f} to {high:+.1f}).",
            n=len(old),
            mended=int((new & ~old).sum()),
            broken=int((old & ~new).sum()),
            gain=100 * gain.value,
            low=100 * gain.low,
            high=100 * gain.high,
        )
    )
    sides = {_("In service"): serving, _("Candidate"): candidate}
    scores = {name: Scores.of(said["label"], said["predicted"]) for name, said in sides.items()}
    figures = pd.DataFrame([_figures(sides[name], scores[name]) for name in sides], [*sides])
    show_table(figures.reset_index(names=_("Model")), "trial", percent=figures.columns)
    st.caption(explained("Macro-F1"))
    details = {"classes": _("By class"), "messages": _("Where they disagree")}
    detail = st.pills(_("Candidate"), details, format_func=details.__getitem__, label_visibility="collapsed")
    if detail == "classes":
        f1 = pd.DataFrame({f"F1 · {name}": one.per_class["f1"] for name, one in scores.items()}).fillna(0.0)
        sizes = serving["label"].value_counts().reindex(f1.index, fill_value=0).rename(_("Messages"))
        show_table(
            pd.concat([sizes, f1], axis=1).reset_index(names=_("Class")), "trial_classes", percent=[*f1]
        )
    elif detail == "messages":
        said = pd.DataFrame(
            {label_heading(desk.corpus): serving["label"]}
            | {name: one["predicted"] for name, one in sides.items()}
        )
        show_messages(desk.corpus, said[serving["predicted"] != candidate["predicted"]], "trial_messages")


def _figures(said: pd.DataFrame, scores: Scores) -> dict[str, float]:
    routed = said[said["decision"] == ROUTE]
    return {
        _("Accuracy"): scores.accuracy.value,
        _("Macro-F1"): scores.macro_f1.value,
        _("Hold rate"): (said["decision"] == HOLD).mean(),
        _("Right when routed without a person"): (routed["predicted"] == routed["label"]).mean(),
    }
