"""A model's figures."""

import pandas as pd
import streamlit as st

from govtext_core.evaluation.metrics import Estimate, Scores
from govtext_core.evaluation.misroutes import balance
from govtext_core.i18n import N_, _
from govtext_core.workspace.runs import SavedRun
from pages.widgets.tables import show_table

MEANINGS = {
    "Accuracy": N_("The share of messages that went to the right class."),
    "Macro-F1": N_("The mean F1 of the classes: small ones count as much as large ones."),
    "Weighted F1": N_("The mean F1 of the classes, each weighted by its size."),
}


def accuracy_now(run: SavedRun) -> float | None:
    """On its test messages, with their labels as people have since corrected them."""
    if run.corpus_id is None or run.record.accuracy is None or run.predictions.empty:
        return run.record.accuracy
    return float((run.predictions["label"] == run.predictions["predicted"]).mean())


def explained(*figures: str) -> str:
    return " ".join(_("{term}: {meaning}", term=_(figure), meaning=_(MEANINGS[figure])) for figure in figures)


def headline(scores: Scores) -> None:
    with st.container(border=True, height="stretch", gap="xsmall", vertical_alignment="distribute"):
        for name, estimate in estimates(scores.confusion).items():
            interval = _("95% interval: {low:.1%} to {high:.1%}", low=estimate.low, high=estimate.high)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.metric(_(name), f"{estimate.value:.1%}", label_visibility="collapsed", width=96)
                st.caption(f"**{_(name)}** &ensp;{interval}  \n{_(MEANINGS[name])}", width="stretch")


@st.cache_data(show_spinner=False, max_entries=64)
def estimates(confusion: pd.DataFrame) -> dict[str, Estimate]:
    """With many classes the bootstrap is the slowest part of a page."""
    return Scores(confusion).headline


def per_class(scores: Scores) -> None:
    st.caption(
        _(
            "Precision: of the messages sent to a class, the share that belong there. "
            "Recall: of those that belong there, the share that arrived. F1 balances the two."
        )
    )
    names = {"precision": _("Precision"), "recall": _("Recall"), "f1": "F1", "support": _("Messages")}
    names |= {"lost": _("Lost"), "received": _("Wrongly received")}
    table = scores.per_class.join(balance(scores.confusion)[["lost", "received"]])
    table = table.rename(columns=names).reset_index(names=_("Class"))
    show_table(table, "per_class", percent=list(names.values())[:3])
