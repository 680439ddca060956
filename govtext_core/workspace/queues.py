"""A desk's queue: which waiting messages a person sees, in which order, and which one each has open."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from weakref import WeakSet

import pandas as pd

from govtext_core.corpus.urgency import urgent_first
from govtext_core.i18n import N_
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun

ORDERS = {
    "arrival": N_("In order of arrival"),
    "oldest": N_("The oldest first"),
    "surest": N_("The surest first"),
    "doubtful": N_("The most doubtful first"),
}
_CLAIM_SECONDS = 300  # after this, a message that was left open is offered to others


@dataclass(frozen=True)
class Selection:
    """A person's filter and order for a queue."""

    words: str = ""  # in the text, the number, or a column of `Desk.facts`
    suggested: str | None = None
    order: str = "arrival"

    def of(self, desk: Desk, rows: pd.Index, run: SavedRun) -> pd.Index:
        """Return those of the rows that pass the filter: the urgent ones in order, and then the rest."""
        return urgent_first(desk.urgent_words[self._filtered_and_sorted(desk, rows, run)])

    def _filtered_and_sorted(self, desk: Desk, rows: pd.Index, run: SavedRun) -> pd.Index:
        """The model is asked only if need be."""
        if self.words:
            rows = containing(
                pd.concat([desk.facts(rows), desk.corpus.messages.loc[rows, ["title", "body"]]], axis=1),
                self.words,
            )
        if self.suggested:
            rows = rows[desk.suggestions(rows, run)["predicted"] == self.suggested]
        if self.order == "oldest":
            return desk.corpus.known_times[rows].sort_values(kind="stable").index
        if self.order != "arrival":
            confidence = desk.suggestions(rows, run)["confidence"]
            return confidence.sort_values(ascending=self.order == "doubtful", kind="stable").index
        return rows


def containing(table: pd.DataFrame, words: str) -> pd.Index:
    """Return the rows that have each of the words in one cell or another, whatever the case."""
    for word in words.split():
        cells = (
            column.astype("str").str.contains(word, case=False, regex=False)
            for _name, column in table.items()
        )
        table = table[pd.concat(cells, axis=1).any(axis=1)]
    return table.index


@dataclass(eq=False)
class QueuePosition:
    """Where one person is in a desk's queue."""

    desk: Hashable  # people at the same desk are given different messages
    skipped: list[int] = field(default_factory=list)
    queue: Hashable = None
    open: int | None = None
    claimed_at: float = float("-inf")

    def message(self, queue: Hashable, waiting: pd.Index, claim: bool = True) -> int | None:
        """Return the open message, which stays until this person moves on or turns to another `queue`.

        The next is one that no colleague has open. Without `claim`, it is not kept from colleagues.
        """
        if queue != self.queue:
            self.queue, self.open = queue, None
        if self.open is None and len(waiting):
            if waiting.isin(self.skipped).all():
                self.skipped.clear()
            since = time.monotonic() - _CLAIM_SECONDS
            taken = [one.open for one in _claims.copy() if one.desk == self.desk and one.claimed_at > since]
            self.open = int(waiting[(2 * waiting.isin(self.skipped) + waiting.isin(taken)).argmin()])
        if claim:
            self.claimed_at = time.monotonic()
            _claims.add(self)
        return self.open

    def skip(self, row: int) -> None:
        self.skipped.append(row)
        self.open = None


_claims: WeakSet[QueuePosition] = WeakSet()
