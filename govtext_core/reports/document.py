"""What a report holds, whichever file it becomes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError, _
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import joined
from govtext_core.text.redaction import redact

EXCERPT, WHOLE = 240, 10_000  # characters of an example, and of a message in a workbook's list
MOST_LISTED = 50_000
_MOST_READ = 200  # messages, to see whether a term that is typical of them is a name
_MOBILE, _ID_CARD, _EMAIL = r"1[3-9]\d{9}", r"[1-8]\d{5}(19|20)\d\d[01]\d[0-3]\d{4}[\dXx]", r".+@.+"


@dataclass(frozen=True)
class Scope:
    department: str | None = None
    since: date | None = None
    until: date | None = None  # included
    masked: bool = True

    @property
    def is_dated(self) -> bool:
        return bool(self.since or self.until)

    def rows(self, corpus: Corpus, among: pd.Index) -> pd.Index:
        """Choose the rows whose time is in the range of dates."""
        if not self.is_dated:
            return among
        if self.since and self.until and self.since > self.until:
            raise UserError("The first day of the report comes after its last.")
        if corpus.roles.time is None:
            raise UserError("A range of dates needs a time column, and there is none.")
        if (inside := among[self._covers(corpus.times[among])]).empty:
            raise UserError("There are no messages to report on between these dates.")
        return inside

    def _covers(self, times: pd.Series) -> pd.Series:
        first, last = pd.Timestamp(self.since or date.min), pd.Timestamp(self.until or date.max)
        return times.dt.normalize().between(first, last)

    def notes(self, times: pd.Series) -> list[str]:
        """Say what is covered and masked. `times` are of the messages before the dates chose among them."""
        notes, covered, undated = [], times[self._covers(times)], int(times.isna().sum())
        if len(covered):
            first, last = self.since or covered.min().date(), self.until or covered.max().date()
            notes.append(_("Messages from {first} to {last}.", first=first, last=last))
        if undated and self.is_dated:
            notes.append(_("Left out for having no time: {n:,}. A report with no dates has them.", n=undated))
        elif undated and len(covered):
            notes.append(_("Messages with no time: {n:,}. They count everywhere but over time.", n=undated))
        hidden = _(
            "Phone, ID and card numbers, e-mail addresses and names that a message introduces are masked; "
            "other names and street addresses are not."
        )
        return [*notes, hidden if self.masked else _("Personal details are NOT masked in this report.")]

    def messages(self, corpus: Corpus, facts: pd.DataFrame, length: int) -> pd.DataFrame:
        """List the messages at the index of `facts`. It is the only way for their text into a report."""
        rows, hide = facts.index, redact if self.masked else str
        table = pd.DataFrame({_("Row"): rows + 1}, rows)
        if corpus.roles.id:
            numbers = corpus.text(corpus.roles.id)
            table[_("Number")] = numbers[rows].map(hide) if _identify_people(numbers) else numbers[rows]
        if corpus.roles.time:
            table[_("Time")] = corpus.times[rows]
        table = table.join(facts)
        titles, bodies = [], []
        for title, body in corpus.messages.loc[rows, ["title", "body"]].itertuples(index=False):
            # Masked together, so that a name that the body introduces leaves the title too; and before
            # they are cut, or the start of a number would pass as harmless.
            both = hide(f"{title}\n{body}")
            titles.append(_cut(both[: len(title)], length))
            bodies.append(_cut(both[len(title) + 1 :], length))
        table = table.assign(**{_("Title"): titles, _("Body"): bodies})
        return table if corpus.roles.title else table.drop(columns=_("Title"))

    def terms(self, corpus: Corpus, rows: pd.Index, terms: Iterable[str]) -> str:
        """Write out terms that were found in these messages, but for any that is masked in them."""
        if not self.masked:
            return " ".join(terms)
        texts = joined(corpus.messages.loc[rows[:_MOST_READ], ["title", "body"]])
        whole, hidden = normalise(["\n".join(texts), "\n".join(map(redact, texts))])
        return " ".join(term for term in terms if whole.count(term) == hidden.count(term))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def _identify_people(numbers: pd.Series) -> bool:
    """Tell whether a file numbers its messages by their writers, which a masked report must not show."""
    return numbers[numbers != ""].str.fullmatch(f"(?:{_MOBILE}|{_ID_CARD}|{_EMAIL})").mean() > 0.5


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
    form: Literal["table", "matrix", "timeline", "messages", "causes"] = "table"
    most_printed: int | None = None  # rows; a workbook has them all
    paragraphs: tuple[str, ...] = ()  # before the table, which may be empty


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    notes: list[str]  # what was compared, over which dates, and how far to trust it
    figures: list[Figure]
    findings: list[str]
    sections: list[Section]
    listing: Callable[[], Section]  # every message behind the figures: only a workbook has room for them
    appendix: Sequence[Section] = ()  # folded on a screen, and printed from a new sheet


def listing(
    title: str, corpus: Corpus, facts: pd.DataFrame, scope: Scope, percent: tuple[str, ...]
) -> Section:
    note = _("The first {shown:,} of {n:,} messages.", shown=MOST_LISTED, n=len(facts))
    table = scope.messages(corpus, facts.head(MOST_LISTED), WHOLE)
    return Section(title, table, note if len(facts) > MOST_LISTED else "", percent, form="messages")
