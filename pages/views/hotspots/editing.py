"""Hiding, renaming and merging groups, and undoing that."""

from functools import partial

import pandas as pd
import streamlit as st

from govtext_core.explore.group_edits import LONGEST_NAME, GroupEdit, Kind
from govtext_core.explore.groups import Groups
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.group_edits import edit_groups, undo_edit
from pages.widgets.actions import action_button, may_change
from pages.widgets.context import visitor
from pages.widgets.text import plain


def edit_buttons(
    saved: SavedCorpus, kind: Kind, groups: Groups, listed: pd.Index, group: int, seen: int
) -> None:
    """Draw the buttons for one of the `listed` groups. `seen` is the id of the latest edit."""
    titles, who = groups.names["title"], visitor()
    target = saved.id, kind, seen, tuple(groups.rows(group))
    key = f"{hash((target, tuple(listed))):x}"
    others = {f"{at}. {titles[other]}": other for at, other in enumerate(listed, 1) if other != group}

    def hide() -> str:
        edit_groups(saved, kind, groups, [group], seen, who, None)
        return _("“{title}” is hidden.", title=titles[group])

    def rename() -> None:
        merged = [others[other] for other in st.session_state[f"merged_{key}"]]
        edit_groups(saved, kind, groups, [group, *merged], seen, who, st.session_state[f"name_{key}"])

    with st.container(horizontal=True):
        action_button(_("Hide"), hide, "edit_group", (target, "hide"), icon=":material/visibility_off:")
        form = st.popover(_("Rename or merge"), key=f"rename_{key}", disabled=not may_change())
    with form, st.form(f"form_{key}", border=False, width=380):
        st.text_input(_("Name"), titles[group][:LONGEST_NAME], LONGEST_NAME, key=f"name_{key}")
        st.multiselect(_("Merge with"), others, key=f"merged_{key}", placeholder=_("No other"))
        action_button(_("Save"), rename, "edit_group", (target, "name"), in_form=True, type="primary")


def edit_log(saved: SavedCorpus, edits: dict[int, GroupEdit]) -> None:
    if not edits:
        return
    with st.expander(_("Hidden, renamed and merged: {n}", n=len(edits))):
        for number, edit in reversed(edits.items()):
            titles = " + ".join(edit.titles)
            told = _("Hidden: {title}", title=titles) if edit.action == "hide" else f"{titles} → {edit.name}"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(plain(told))
                action_button(_("Undo"), partial(undo_edit, saved, number), "edit_group", number)
