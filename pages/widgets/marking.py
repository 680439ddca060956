"""The demo's data says that it is invented: on the page, in pictures, in tables and in files' names."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from govtext_core.i18n import _


def showing(name: str, invented: bool) -> None:
    """Whose data the page shows from here on. The frame says so for the corpus in the sidebar."""
    st.session_state.update(shown_name=name, shown_invented=invented)


@contextmanager
def aside(name: str, invented: bool) -> Iterator[None]:
    """`showing`, for a part of the page."""
    before = st.session_state["shown_name"], st.session_state["shown_invented"]
    showing(name, invented)
    try:
        yield
    finally:
        showing(*before)


def notice() -> str:
    """Empty for real data."""
    return _("Demo data: invented, and model-labelled") if st.session_state.get("shown_invented") else ""


def marked(table: pd.DataFrame, text: str) -> pd.DataFrame:
    """With the notice in every row, so that it stays with rows that are copied out."""
    return table.assign(**{_("Note"): text}) if text else table


def file_name(subject: str = "") -> str:
    """With no ending. Unless it is named, the subject is the page's."""
    parts = [_("invented-demo") if notice() else "", st.session_state.get("shown_name", "")]
    return "_".join(filter(None, [*parts, subject or st.session_state["page_title"]]))
