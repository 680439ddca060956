"""Hiding, renaming and merging groups. An edit names messages, so it holds when they are grouped afresh."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from govtext_core.explore.groups import Groups

Kind = Literal["incidents", "matters", "returns"]
LONGEST_NAME = 80


class GroupEdit(BaseModel, frozen=True):
    kind: Kind
    action: Literal["hide", "name"]  # naming several groups merges them
    groups: tuple[tuple[int, ...], ...]  # the rows of each, as they were
    rows: int  # that the corpus had then
    titles: tuple[str, ...]  # as they were seen, for the list of edits
    name: str = ""

    def finds(self, groups: pd.Series) -> list[int]:
        """List today's groups that are the edited ones: most of their older messages were in those."""
        older = groups[groups.index < self.rows]
        inside = older.index.to_series().isin([row for rows in self.groups for row in rows])
        return [group for group, share in inside.groupby(older).mean().items() if share > 0.5]


def edited(groups: Groups, edits: Iterable[GroupEdit]) -> Groups:
    """Apply the edits in their order. A merged group takes the lowest number among its parts."""
    members, names = groups.members.copy(), groups.names.copy()
    for edit in edits:
        if not (found := edit.finds(members["group"])):
            continue
        theirs = members["group"].isin(found)
        if edit.action == "hide":
            members = members[~theirs]
        else:
            places = names.loc[found, "place"].unique()
            names.loc[min(found), ["title", "place"]] = edit.name, places[0] if len(places) == 1 else ""
            members.loc[theirs, "group"] = min(found)
    return replace(groups, members=members, names=names)
