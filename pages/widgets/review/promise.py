"""What a routing policy does to messages whose right answers are known."""

import pandas as pd
import streamlit as st

from govtext_core.evaluation.metrics import written_share
from govtext_core.evaluation.promise import decision_basis, stored_answers
from govtext_core.i18n import N_, _
from govtext_core.routing.answers import Answers
from govtext_core.routing.policy import HOLD, ROUTE, SHARE, Policy
from govtext_core.workspace.runs import SavedRun


def tested_answers(run: SavedRun) -> Answers | None:
    if run.corpus_id is None or run.predictions.empty:
        return None
    return stored_answers(run.predictions, _decision_basis(run.id, run))


@st.cache_data(show_spinner=False, max_entries=4)
def _decision_basis(run_id: str, _run: SavedRun) -> pd.DataFrame:
    return decision_basis(_run.router, _run.corpus, _run.as_answered)


def show_outcome(outcome: pd.DataFrame, policy: Policy) -> None:
    """A card for each decision: its share, how often it is right, and its rule."""
    rules = {
        ROUTE: _(
            "Rule: a confidence of {least:.1%} or more, and as much more as each destination needs to keep "
            "the promise on its own.",
            least=policy.lowest_route_from,
        )
        if policy.routes
        else _("Never, at this accuracy."),
        SHARE: _(
            "Rule: the runner-up is at least half as likely as the leader, "
            "and together they reach {least:.1%}.",
            least=policy.lowest_share_from,
        )
        if policy.shares
        else _("Never: the model has two classes, or routes nothing."),
        HOLD: _(
            "Rule: all the rest; any empty or strange text; and unusual wording below {sure:.0%} confidence.",
            sure=policy.unusual_from,
        ),
    }
    rights = {
        ROUTE: N_("{value} of these are right ({low:.1%} to {high:.1%})."),
        SHARE: N_("For {value} of these, one of the two is right ({low:.1%} to {high:.1%})."),
        HOLD: N_("The suggestion is right for {value} of these ({low:.1%} to {high:.1%})."),
    }
    for column, (decision, figures) in zip(st.columns(3), outcome.iterrows(), strict=True):
        with column.container(border=True, height="stretch", gap="xxsmall"):
            st.metric(
                f"{_(decision).capitalize()} · {_('{n:,} messages', n=int(figures['messages']))}",
                f"{figures['share']:.1%}",
            )
            if figures["messages"]:
                value = written_share(figures["value"], int(figures["messages"]))
                st.markdown(_(rights[decision], value=value, low=figures["low"], high=figures["high"]))
            st.caption(rules[decision])


def show_verdict(routed: pd.Series, promised: float) -> None:
    """`routed` is the first row of an outcome on test messages."""
    if not routed["messages"]:
        st.info(
            _("No test message would be routed automatically. Lower the accuracy, or train on more messages.")
        )
        return
    figures = {"value": written_share(routed["value"], int(routed["messages"])), "promised": promised}
    if routed["value"] >= promised:
        st.success(
            _("Kept on the test messages: {value} right, where {promised:.1%} was promised.", **figures)
        )
    elif routed["high"] >= promised:
        st.warning(
            _(
                "{value} right on the test messages: short of {promised:.1%}, "
                "by no more than chance explains.",
                **figures,
            )
        )
    else:
        st.error(
            _(
                "Not kept on the test messages: {value} right, where {promised:.1%} was promised. "
                "They differ from the validation messages; retrain on newer ones.",
                **figures,
            )
        )
