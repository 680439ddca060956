"""Words on a page."""

import re
import runpy
from collections import Counter
from typing import NamedTuple

import streamlit as st

from govtext_core.i18n import _
from govtext_core.paths import ROOT
from govtext_core.workspace.corpora import SavedCorpus


class InUse(NamedTuple):
    """What the frame has the heading say."""

    names: str  # of the corpus and the model
    warning: str


def plain(text: object) -> str:
    """For anywhere that renders Markdown (labels, captions, alerts, toasts): a user's text stays text."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Streamlit finds links, icons and emoji codes even after escapes; an invisible joiner breaks them up.
    return re.sub(r"(?<=\\[:@])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped, flags=re.IGNORECASE)


def heading(title: str, question: str) -> None:
    """Each page answers one question, and says so before it draws anything else."""
    if "page_title" not in st.session_state:
        # Until st.navigation has run once, Streamlit answers a deep link with the bare file in pages/.
        runpy.run_path(str(ROOT / "app.py"))
        st.stop()
    names, warning = st.session_state["in_use"]
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.title(title, anchor=False, width="content")
            if warning:
                st.badge(plain(warning), color="orange")
            st.caption(plain(names), width="content")  # the sidebar may be folded away
        st.markdown(question)


def section(title: str) -> None:
    st.subheader(title, anchor=False)


def duration(seconds: float) -> str:
    if seconds < 90:
        return _("{n} s", n=max(round(seconds), 1))
    return _("{n} min", n=round(seconds / 60)) if seconds < 5400 else _("{n} h", n=round(seconds / 3600, 1))


def corpus_name(saved: SavedCorpus) -> str:
    return _("{name} (demo)", name=saved.name) if saved.invented else saved.name


def distinct(names: dict[str, str]) -> dict[str, str]:
    """By id. The browser knows an option by its text, so equal names are told apart by their ids."""
    counts = Counter(names.values())
    return {key: name if counts[name] == 1 else f"{name} #{key[:4]}" for key, name in names.items()}
