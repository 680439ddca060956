"""The edits that people have made to a corpus's incidents and matters."""

import time
from collections.abc import Sequence

from govtext_core.explore.group_edits import LONGEST_NAME, GroupEdit, Kind
from govtext_core.explore.groups import Groups
from govtext_core.i18n import UserError
from govtext_core.workspace.corpora import SavedCorpus, changed_meanwhile


def stored_edits(saved: SavedCorpus, kind: Kind) -> dict[int, GroupEdit]:
    """Return the edits by id, the oldest first."""
    rows = saved.workspace.read("SELECT id, edit FROM group_edits WHERE corpus_id = ? ORDER BY id", saved.id)
    edits = {row["id"]: GroupEdit.model_validate_json(row["edit"]) for row in rows}
    return {number: edit for number, edit in edits.items() if edit.kind == kind}


def edit_groups(
    saved: SavedCorpus,
    kind: Kind,
    groups: Groups,
    chosen: Sequence[int],
    seen: int,
    who: str,
    name: str | None,
) -> None:
    """Give the chosen groups one name, or hide them if that is None.

    `seen` is the id of the latest edit that the person saw. If a later one touched these groups, it refuses.
    """
    if name is not None and not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise UserError("A name needs from 1 to {n} characters.", n=LONGEST_NAME)
    edit = GroupEdit(
        kind=kind,
        action="hide" if name is None else "name",
        groups=tuple(tuple(groups.rows(group)) for group in chosen),
        rows=saved.rows,
        titles=tuple(groups.names.loc[list(chosen), "title"]),
        name=name or "",
    )
    with saved.workspace.writing() as database:
        saved.current()
        for number, later in stored_edits(saved, kind).items():
            if number > seen and set(later.finds(groups.members["group"])) & set(chosen):
                raise changed_meanwhile(edit.titles[0])
        values = saved.id, edit.model_dump_json(), who, time.time()
        database.execute("INSERT INTO group_edits (corpus_id, edit, who, at) VALUES (?, ?, ?, ?)", values)


def undo_edit(saved: SavedCorpus, number: int) -> None:
    saved.workspace.write("DELETE FROM group_edits WHERE corpus_id = ? AND id = ?", saved.id, number)
