"""Words on a page."""

import re
import runpy

import streamlit as st

from govtext_core.i18n import _
from govtext_core.paths import ROOT
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.runs import SavedRun


def plain(text: object) -> str:
    """For anywhere that renders Markdown (labels, captions, alerts, toasts): a user's text stays text."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Streamlit finds links, icons and emoji codes even after escapes; an invisible joiner breaks them up.
    return re.sub(r"(?<=\\[:@])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped, flags=re.IGNORECASE)


def heading(title: str, question: str) -> None:
    """Each page answers one question, and says so before it draws anything else."""
    if "framed" not in st.session_state:
        # Until st.navigation has run once, Streamlit answers a deep link with the bare file in pages/.
        runpy.run_path(str(ROOT / "app.py"))
        st.stop()
    st.title(title, anchor=False)
    st.caption(question)


def section(title: str) -> None:
    st.subheader(title, anchor=False)


def duration(seconds: float) -> str:
    if seconds < 90:
        return _("{n} s", n=max(round(seconds), 1))
    return _("{n} min", n=round(seconds / 60)) if seconds < 5400 else _("{n} h", n=round(seconds / 3600, 1))


def corpus_name(saved: SavedCorpus) -> str:
    return _("{name} (sample)", name=saved.name) if saved.invented else saved.name


def run_name(run: SavedRun) -> str:
    return run.name if run.record.accuracy is None else f"{run.name} · {run.record.accuracy:.1%}"
