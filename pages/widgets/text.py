"""Words on a page."""

import re
import runpy
from collections import Counter
from typing import NamedTuple

import streamlit as st

from govtext_core.i18n import _
from govtext_core.paths import ROOT
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.runs import SavedRun


class InUse(NamedTuple):
    """What the frame has the heading say."""

    corpus: SavedCorpus | None
    run: SavedRun | None
    warning: str


def plain(text: object) -> str:
    """Escape a user's text for anywhere that renders Markdown: labels, captions, alerts and toasts."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Streamlit finds links, icons and emoji codes even after escapes; an invisible joiner breaks them up.
    return re.sub(r"(?<=\\[:@])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped, flags=re.IGNORECASE)


def heading(title: str, question: str) -> None:
    """Each page answers one question, and says so before it draws anything else."""
    if "page_title" not in st.session_state:
        # Until st.navigation has run once, Streamlit answers a deep link with the bare file in pages/.
        runpy.run_path(str(ROOT / "app.py"))
        st.stop()
    _corpus, run, warning = st.session_state["in_use"]
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.title(title, anchor=False, width="content")
            if warning:
                st.badge(plain(warning), color="orange")
            st.session_state["names_in_heading"] = st.empty()
        st.markdown(question)
    name_model(run)


def name_model(run: SavedRun | None) -> None:
    """Have the heading name this model beside the corpus: the sidebar may be folded away."""
    corpus = st.session_state["in_use"].corpus
    names = " · ".join(one.name for one in (corpus, run) if one)
    st.session_state["names_in_heading"].caption(plain(names), width="content")


def section(title: str) -> None:
    st.subheader(title, anchor=False)
    st.session_state["part_title"] = re.sub(r"\\(.)|\u2060", r"\1", title)  # for the names of downloads


def duration(seconds: float) -> str:
    if seconds < 90:
        return _("{n} s", n=max(round(seconds), 1))
    return _("{n} min", n=round(seconds / 60)) if seconds < 5400 else _("{n} h", n=round(seconds / 3600, 1))


def corpus_name(saved: SavedCorpus) -> str:
    return _("{name} (demo)", name=saved.name) if saved.invented else saved.name


def distinct(names: dict[str, str]) -> dict[str, str]:
    """Tell equal names apart by their ids, since the browser knows an option by its text."""
    counts = Counter(names.values())
    return {key: name if counts[name] == 1 else f"{name} #{key[:4]}" for key, name in names.items()}
