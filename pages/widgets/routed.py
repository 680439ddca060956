"""What a model said of a batch of messages."""

import pandas as pd
import streamlit as st

from govtext_core.corpus.urgency import URGENT_WORDS, urgent_first
from govtext_core.i18n import N_, _
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.routing.router import Router
from govtext_core.training.findings import offer_sentence
from pages.widgets.text import plain

MEANINGS = {
    ROUTE: N_("Confident enough to send on."),
    SHARE: N_("Two departments are close: a lead and a co-handler."),
    HOLD: N_("Doubtful or unfamiliar: a person should look."),
}


def say_if_all_is_held(router: Router) -> None:
    """If the model routes next to nothing, say which promise would work, and link to the policy."""
    if sentence := offer_sentence(router):
        st.page_link("pages/policy.py", label=plain(sentence), icon=":material/info:")


def decision_counts(routed: pd.DataFrame) -> None:
    for column, (decision, meaning) in zip(st.columns(3), MEANINGS.items(), strict=True):
        with column.container(border=True, height="stretch", gap="xxsmall"):
            st.metric(_(decision).capitalize(), f"{(routed['decision'] == decision).sum():,}")
            st.caption(_(meaning))
            if urgent := int((routed[URGENT_WORDS][routed["decision"] == decision] != "").sum()):
                st.badge(_("{n} urgent", n=urgent), color="red")


def answer_columns(routed: pd.DataFrame, more: dict[str, pd.Series] | None = None) -> pd.DataFrame:
    """Return the answers as a list of messages shows them, the urgent first, with `more` columns."""
    shown = {
        _("Urgent words"): routed[URGENT_WORDS],
        _("Suggested"): routed["predicted"],
        _("Confidence"): routed["confidence"],
        _("Decision"): routed["decision"].map({decision: _(decision) for decision in MEANINGS}),
        **(more or {}),
        _("Keywords"): routed["keywords"],
    }
    return pd.DataFrame(shown).loc[urgent_first(routed[URGENT_WORDS])]
