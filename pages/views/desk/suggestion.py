"""What the models say of one message."""

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.workspace.runs import SavedRun
from pages.widgets.routed import MEANINGS
from pages.widgets.text import plain


def suggestion(said: pd.Series, message: pd.DataFrame, advisers: list[SavedRun]) -> None:
    """`said` is a row of `Router.route`."""
    decision = said["decision"]
    department = f"{said['predicted']} + {said['second']}" if decision == SHARE else said["predicted"]
    colour = {ROUTE: "green", SHARE: "blue", HOLD: "orange"}[decision]
    facts = [
        (_("Suggested"), f"**{plain(department)}**"),
        (_("Confidence"), f"{said['confidence']:.1%}"),
        (_("Decision"), f":{colour}-badge[{_(decision)}]"),
        *((plain(heading(run)), _advice(run, message)) for run in advisers),
        (_("Keywords"), plain(said["keywords"]) or "—"),
    ]
    with st.container(horizontal=True, gap="medium", key="suggestion"):
        for name, value in facts:
            with st.container(width="content", gap=None):
                st.caption(name, help=_(MEANINGS[decision]) if name == _("Decision") else None)
                st.markdown(value)


def heading(run: SavedRun) -> str:
    return run.record.roles.label or run.name


def _advice(run: SavedRun, message: pd.DataFrame) -> str:
    said = run.router.route(message, with_keywords=False).iloc[0]
    return plain(f"{said['predicted']} · {said['confidence']:.0%}")
