"""The bulletin's incidents and standing matters, each with a masked example."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.group_edits import Kind
from govtext_core.explore.groups import Groups
from govtext_core.explore.hotspots import FEWEST
from govtext_core.explore.rankings import headers, ranking
from govtext_core.i18n import _
from govtext_core.reports.bulletin import wording
from govtext_core.reports.bulletin.coverage import Coverage
from govtext_core.reports.document import Scope, Section

_TOLD, _TABLED = 5, 50  # groups of each kind in the text, and in the workbook
_TRIED = 15  # typical messages, of which one is the example
_SHORT, _EXAMPLE = 75, 210  # bytes; a Chinese character has three, and an English word about six


def hot_spots(
    corpus: Corpus, coverage: Coverage, scope: Scope, found: dict[Kind, Groups], unit: str | None
) -> Iterator[Section]:
    incidents, matters = (found[kind].within(coverage.rows, FEWEST) for kind in ("incidents", "matters"))
    if coverage.period:
        ranked = ranking(corpus, "incidents", incidents, unit)
        opening = _("Bursts of messages about one thing in one place: {n}.", n=len(ranked))
        yield _section(_("Incidents"), opening, corpus, scope, incidents, ranked, by_the_hour=True)
    # An incident is also a group of like messages, and is not told twice.
    groups = matters.members["group"]
    in_incidents = groups.index.to_series().isin(incidents.members.index).groupby(groups).transform("mean")
    matters = replace(matters, members=matters.members[in_incidents <= 0.5])
    ranked = ranking(corpus, "matters", matters, unit, coverage.busy)
    opening = _("Matters that {fewest} messages or more were about: {n}.", fewest=FEWEST, n=len(ranked))
    yield _section(_("Standing matters"), opening, corpus, scope, matters, ranked, by_the_hour=False)


def _section(
    title: str,
    opening: str,
    corpus: Corpus,
    scope: Scope,
    groups: Groups,
    ranked: pd.DataFrame,
    by_the_hour: bool,
) -> Section:
    if ranked.empty:
        return Section(title, pd.DataFrame(), paragraphs=(_("None was found in this period."),))
    table = ranked.head(_TABLED)[["title", "place", "messages", "first", "last", "units"]]
    for column in ("title", "place"):  # they are made of the messages' words, which may be masked
        table[column] = [
            " · ".join(
                term for term in name.split(" · ") if scope.terms(corpus, groups.rows(group), [term.lower()])
            )
            for group, name in table[column].items()
        ]
    table["example"] = [_example(corpus, scope, groups.rows(group)[:_TRIED]) for group in table.index]
    paragraphs = [wording.paragraph(opening, _("The most pressing follow.") if len(ranked) > _TOLD else "")]
    for number, row in enumerate(table.head(_TOLD).to_dict("records"), 1):
        when = wording.hours(row["first"], row["last"]) if by_the_hour else ""
        sentences = [
            _("({number}) {title}.", number=number, title=row["title"]),
            _("{when}: {n:,} messages.", when=when, n=row["messages"])
            if when
            else _("It had {n:,} messages.", n=row["messages"]),
            _("They went mainly to {units}.", units=row["units"]) if row["units"] else "",
            _("For example: “{example}”", example=row["example"]),
        ]
        paragraphs.append(wording.paragraph(*sentences))
    table = table.loc[:, table.replace("", None).notna().any()]
    table = table.rename(columns=headers() | {"example": _("Example")})
    return Section(title, table, most_printed=0, paragraphs=tuple(paragraphs))


def _example(corpus: Corpus, scope: Scope, rows: pd.Index) -> str:
    """Return the masked start of the most typical of these messages that is long enough to tell something."""
    messages = corpus.messages.loc[rows]
    lengths = messages["body"].str.strip().str.encode("utf-8", "replace").str.len().clip(upper=_SHORT)
    message = scope.messages(corpus, pd.DataFrame(index=[lengths.idxmax()]), 5 * _EXAMPLE).iloc[0]
    texts = [message.get(_("Title"), ""), message[_("Body")]]
    text = " ".join(" ".join(texts if lengths.max() < _SHORT else texts[1:]).split())
    start = text.encode(errors="replace")[:_EXAMPLE].decode(errors="ignore")
    return start if len(start) == len(text) else f"{start}…"
