"""A model's figures."""

import pandas as pd
import streamlit as st

from govtext_core.analysis.metrics import Estimate, Scores
from govtext_core.analysis.misroutes import balance
from govtext_core.i18n import _
from pages.widgets.tables import show_table


def headline(scores: Scores) -> None:
    meanings = [
        _("The share of messages that went to the right class."),
        _("The mean F1 of the classes: small ones count as much as large ones."),
        _("The mean F1 of the classes, each weighted by its size."),
    ]
    for column, (name, estimate), meaning in zip(
        st.columns(3), _estimates(scores.confusion).items(), meanings, strict=True
    ):
        with column.container(border=True, height="stretch", gap="xxsmall"):
            st.metric(_(name), f"{estimate.value:.1%}")
            st.caption(_("95% interval: {low:.1%} to {high:.1%}", low=estimate.low, high=estimate.high))
            st.caption(meaning)


@st.cache_data(show_spinner=False, max_entries=16)
def _estimates(confusion: pd.DataFrame) -> dict[str, Estimate]:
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
