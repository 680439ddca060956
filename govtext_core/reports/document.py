"""What a report holds, whichever file it becomes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError, _
from govtext_core.text.masking import mask

EXCERPT, WHOLE = 240, 10_000  # characters of an example, and of a message in a workbook's list
MOST_LISTED = 50_000


@dataclass(frozen=True)
class Scope:
    department: str | None = None
    since: date | None = None
    until: date | None = None  # included
    masked: bool = True

    def rows(self, corpus: Corpus, among: pd.Index) -> pd.Index:
        """Those in the range of dates."""
        if not (self.since or self.until):
            return among
        if self.since and self.until and self.since > self.until:
            raise UserError("The first day of the report comes after its last.")
        if corpus.roles.time is None:
            raise UserError("A range of dates needs a time column, and there is none.")
        days = corpus.times[among].dt.normalize()
        inside = among[
            days.between(pd.Timestamp(self.since or date.min), pd.Timestamp(self.until or date.max))
        ]
        if inside.empty:
            raise UserError("There are no messages to report on between these dates.")
        return inside

    def notes(self, times: pd.Series) -> list[str]:
        notes = []
        if times.notna().any():
            first, last = self.since or times.min().date(), self.until or times.max().date()
            notes.append(_("Messages from {first} to {last}.", first=first, last=last))
        hidden = _("Phone, ID and card numbers and e-mail addresses are masked; names and addresses are not.")
        return [*notes, hidden if self.masked else _("Personal details are NOT masked in this report.")]

    def messages(self, corpus: Corpus, facts: pd.DataFrame, length: int) -> pd.DataFrame:
        """The only way for a message's text into a report. `facts` has the rows, and other columns."""
        rows, hide = facts.index, mask if self.masked else str
        table = pd.DataFrame({_("Row"): rows + 1}, rows)
        # An order number cannot be told from a card's, so where masking would touch it the row has to do.
        if corpus.roles.id and (ids := corpus.ids[rows]).tolist() == [*map(hide, ids)]:
            table[_("Number")] = ids
        if corpus.roles.time:
            table[_("Time")] = corpus.times[rows]
        table = table.join(facts)
        for column, name in (("title", _("Title")), ("body", _("Body"))):
            # Masked before it is cut, or the start of a number would pass as harmless.
            texts = map(hide, corpus.messages.loc[rows, column])
            table[name] = [text if len(text) <= length else f"{text[:length]}…" for text in texts]
        return table if corpus.roles.title else table.drop(columns=_("Title"))


class Figure(NamedTuple):
    name: str
    value: str
    note: str = ""


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    table: pd.DataFrame
    note: str = ""
    percent: tuple[str, ...] = ()  # the columns that hold shares
    bars: tuple[str, ...] = ()  # the columns that are also drawn
    form: Literal["table", "matrix", "timeline", "messages"] = "table"
    most_printed: int | None = None  # rows; a workbook has them all


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    notes: list[str]  # what was compared, over which dates, and how far to trust it
    figures: list[Figure]
    findings: list[str]
    sections: list[Section]
    listing: Callable[[], Section]  # every message behind the figures: only a workbook has room for them


def listing(
    title: str, corpus: Corpus, facts: pd.DataFrame, scope: Scope, percent: tuple[str, ...]
) -> Section:
    note = _("The first {shown:,} of {n:,} messages.", shown=MOST_LISTED, n=len(facts))
    table = scope.messages(corpus, facts.head(MOST_LISTED), WHOLE)
    return Section(title, table, note if len(facts) > MOST_LISTED else "", percent, form="messages")
