"""The demo's data says that it is invented: on the page, in pictures, in tables and in files' names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from govtext_core.i18n import _

_NOT_IN_NAMES = re.compile(r'[\s\\/:*?"<>|·]+')
_LONGEST_PART = 40


def showing(name: str, invented: bool) -> None:
    """Say whose data the page shows from here on. The frame does so for the corpus in the sidebar."""
    st.session_state.update(shown_name=name, shown_invented=invented)


@contextmanager
def aside(name: str, invented: bool) -> Iterator[None]:
    """Like `showing`, for a part of the page."""
    before = st.session_state["shown_name"], st.session_state["shown_invented"]
    showing(name, invented)
    try:
        yield
    finally:
        showing(*before)


def notice() -> str:
    """Return the notice that the data is invented, or "" for real data."""
    return _("Demo data: invented, and model-labelled") if st.session_state.get("shown_invented") else ""


def marked(table: pd.DataFrame, text: str) -> pd.DataFrame:
    """Put the notice in every row, so that it stays with rows that are copied out."""
    return table.assign(**{_("Note"): text}) if text else table


def file_name(subject: str = "") -> str:
    """Name a download, with no ending, after the corpus, the page, the view or section, and the subject."""
    parts = [_("invented-demo") if notice() else "", st.session_state.get("shown_name", "")]
    parts += [st.session_state["page_title"], st.session_state["part_title"], subject]
    safe = (_NOT_IN_NAMES.sub("-", part).strip("-.")[:_LONGEST_PART] for part in parts)
    return "_".join(dict.fromkeys(filter(None, safe)))
