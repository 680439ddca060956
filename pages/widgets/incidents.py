"""Ranked groups of messages as a table, and the incidents in a batch."""

import pandas as pd
import streamlit as st

from govtext_core.explore.facets import facets_of
from govtext_core.explore.group_edits import Kind, edited
from govtext_core.explore.groups import Groups
from govtext_core.explore.rankings import headers, ranking
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.group_edits import stored_edits
from govtext_core.workspace.tasks.hotspots import Incidents
from pages.widgets.jobs import computed
from pages.widgets.tables import listed, show_table
from pages.widgets.text import section

_COLUMNS: dict[Kind, list[str]] = {
    "incidents": ["title", "messages", "first", "last", "units", "place"],
    "matters": ["title", "heat", "messages", "writers", "growth", "likes", "place", "units", "first", "last"],
    "returns": ["title", "returns", "messages", "last", "units", "place", "first"],
}
_WIDTHS = {"title": 260, "place": 100, "units": 240}


def batch_incidents(saved: SavedCorpus, rows: pd.Index) -> None:
    """Draw the incidents that these rows take part in, or nothing if there are none."""
    if not (len(rows) and saved.roles.time and (folder := computed(Incidents(corpus_id=saved.id)))):
        return
    corpus, groups = saved.open(), edited(Groups.load(folder), stored_edits(saved, "incidents").values())
    ranked = ranking(corpus, "incidents", groups, facets_of(corpus).unit)
    if (ranked := ranked[ranked.index.isin(groups.within(rows).members["group"])]).empty:
        return
    section(_("Incidents in this batch: {n}", n=len(ranked)))
    if (group := group_table(ranked, "incidents", "batch_incidents", 5)) is not None:
        listed(corpus, groups.rows(group), "incident_messages", ranked.at[group, "title"])


def group_table(ranked: pd.DataFrame, kind: Kind, key: str, rows: int, required: bool = False) -> int | None:
    """Show so many rows of a ranking at once, without its empty columns. Return the group that is ticked."""
    names = headers()
    filled = [
        name for name in _COLUMNS[kind] if name in ranked and ranked[name].replace("", None).notna().any()
    ]
    table = ranked[filled].rename(columns=names)
    table.insert(0, "#", range(1, len(table) + 1))
    columns = {names[name]: st.column_config.TextColumn(width=width) for name, width in _WIDTHS.items()}
    columns["#"] = st.column_config.NumberColumn(width=40)
    event = show_table(
        table,
        key,
        version=hash((kind, *ranked.index)),
        height=35 * min(len(table), rows) + 48,
        column_config=columns,
        on_select="rerun",
        selection_mode="single-row-required" if required else "single-row",
    )
    return next((int(ranked.index[at]) for at in event.selection.rows if at < len(ranked)), None)
