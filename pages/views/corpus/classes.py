"""Renaming, merging and setting aside classes. The file's cells stay, so each edit can be undone."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from govtext_core.corpus.class_names import labels_before_renaming
from govtext_core.corpus.corpus import Curation
from govtext_core.corpus.curating import as_in_the_file, with_names
from govtext_core.corpus.summary import class_counts
from govtext_core.i18n import UserError, _
from govtext_core.workspace.corpora import SavedCorpus, changed_meanwhile
from pages.widgets.actions import action_button
from pages.widgets.tables import show_table


def edit_classes(saved: SavedCorpus) -> None:
    corpus = saved.open()
    today = class_counts(corpus)
    in_the_file = labels_before_renaming(corpus).value_counts().drop("", errors="ignore")
    new_names = {name: corpus.renamed[name] or f"({_('Set aside')})" for name in corpus.renamed}
    key = f"{saved.id}_{hash(str(corpus.renamed))}"  # after an edit, the controls start empty
    st.caption(
        _(
            "Give one class a new name, or several the same name to merge them. Classes that are set aside "
            "are neither learned nor tested. The file is not changed."
        )
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        _rename(saved, today.index, in_the_file.index, key)
        if new_names:
            _restore(saved, new_names, key)
        st.caption(_("{before} classes in the file; {after} now.", before=len(in_the_file), after=len(today)))
    with right:
        table = {
            _("Classes in the file"): in_the_file.index,
            _("Messages"): in_the_file.to_numpy(),
            _("New name"): [new_names.get(name, "") for name in in_the_file.index],
        }
        show_table(pd.DataFrame(table), "classes")


def _rename(saved: SavedCorpus, today: pd.Index, in_the_file: pd.Index, key: str) -> None:
    def give_name(name: str) -> None:
        names = dict.fromkeys(st.session_state[f"picked_{key}"], name)
        _change(saved, lambda now, column: with_names(now, column, names, in_the_file))

    def rename() -> None:
        if not (name := (st.session_state[f"name_{key}"] or "").strip()):
            raise UserError("Type a name, or pick a class to merge into")
        give_name(name)

    picked = st.multiselect(
        _("Classes to change"),
        today,
        key=f"picked_{key}",
        placeholder="",
        select_all=False,
        filter_mode="contains",
    )
    new = st.selectbox(
        _("New name"),
        sorted(today),
        None,
        key=f"name_{key}",
        accept_new_options=True,
        filter_mode="contains",
        placeholder=_("Type a name, or pick a class to merge into"),
    )
    with st.container(horizontal=True):
        is_ready = bool(picked and new)
        action_button(
            _("Rename or merge"), rename, "classes", (key, "rename"), type="primary", disabled=not is_ready
        )
        action_button(_("Set aside"), lambda: give_name(""), "classes", (key, "aside"), disabled=not picked)


def _restore(saved: SavedCorpus, new_names: dict[str, str], key: str) -> None:
    def restore() -> None:
        _change(saved, lambda now, column: as_in_the_file(now, column, st.session_state[f"edits_{key}"]))

    picked = st.multiselect(
        _("Edits to undo"),
        new_names,
        format_func=lambda name: f"{name} → {new_names[name]}",
        key=f"edits_{key}",
        placeholder="",
        select_all=False,
    )
    action_button(_("As in the file"), restore, "classes", (key, "restore"), disabled=not picked)


def _change(saved: SavedCorpus, edit: Callable[[Curation, str], Curation]) -> None:
    """Edits of classes depend on each other, so one is refused if the classes are no longer as drawn."""
    column = str(saved.roles.label)

    def checked(now: Curation) -> Curation:
        if now.renamed_in(column) != saved.curation.renamed_in(column):
            raise changed_meanwhile(saved.name)
        return edit(now, column)

    saved.change_curation(checked)
