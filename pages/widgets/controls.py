"""Controls that the Corpus page and the lab share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.progress import SILENT
from govtext_core.workspace import jobs
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks import Computation
from govtext_core.workspace.tasks.survey import TABLE, Survey
from pages.widgets.context import guarded, workspace
from pages.widgets.jobs import computed
from pages.widgets.tables import show_messages
from pages.widgets.text import plain

_QUICK_ROWS = 10_000


def open_view(views: dict[str, str], key: str) -> str:
    """A row of views, of which the page draws one. The address remembers which."""
    if st.session_state.get(key) not in views:
        asked = st.query_params.get("view")
        st.session_state[key] = asked if asked in views else next(iter(views))
    st.segmented_control(
        _("View"), views, required=True, format_func=views.__getitem__, key=key, label_visibility="collapsed"
    )
    view = st.session_state[key]
    if st.query_params.get("view") != view:
        st.query_params["view"] = view
    return view


def stored(key: str, value: Any, save: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a control whose value lives in the workspace, and is saved as soon as it changes."""
    st.session_state[key] = value
    return {"key": key, "on_change": guarded(lambda: save(st.session_state[key]))}


def surveyed(task: Survey, saved: SavedCorpus) -> pd.DataFrame | None:
    """A small corpus is surveyed on the spot: that is quicker than a worker, which may be busy."""
    if saved.rows <= _QUICK_ROWS:
        with st.spinner(_("Reading")):
            task.run(workspace(), SILENT)
    folder = computed(task)
    return pd.read_parquet(folder / TABLE) if folder else None


def on_request(task: Computation, label: str, **options: Any) -> Path | None:
    """`computed`, but it starts only when its button is pressed."""
    if not task.folder(workspace()).exists():
        job, place = jobs.latest_job(workspace(), task), st.empty()
        if (job is None or job.state == jobs.DONE) and not place.button(label, **options):
            return None
        place.empty()
    return computed(task)


def clicked(chart: alt.Chart | alt.LayerChart, key: str, field: str = "name") -> str | None:
    """Draw a chart with a `bar` selection, and return what is selected."""
    event = st.altair_chart(chart, on_select="rerun", key=key, width="stretch")
    return next((bar.get(field) for bar in event.selection["bar"]), None)


def beside_classes(classes: Iterable[str]) -> list[int]:
    """The widths of two columns, the first for a chart of these classes: long names need more of the room."""
    return [3, 2] if max(len(name.encode()) for name in classes) > 30 else [2, 3]


def scrolling(rows: int) -> Any:
    """A container for a chart with a row for each class, of which there may be a hundred."""
    return st.container(height=520 if rows > 18 else "content", border=False)


def listed(
    corpus: Corpus, rows: pd.Index, key: str, what: str = "", extra: pd.DataFrame | None = None
) -> None:
    """Messages under a line that counts them, with their labels and times."""
    st.markdown(f"**{plain(' · '.join(filter(None, [what, _('{n:,} messages', n=len(rows))])))}**")
    table = pd.DataFrame(index=rows) if extra is None else extra.loc[rows]
    if corpus.roles.label:
        table[_("Label")] = corpus.labels.loc[rows]
    if corpus.roles.time:
        table[_("Time")] = corpus.times.loc[rows]
    if len(rows):
        show_messages(corpus, table, key)
