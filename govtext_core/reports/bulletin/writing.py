"""The whole bulletin, and the files that it can be."""

from dataclasses import replace

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.facets import facets_of, values_in
from govtext_core.explore.group_edits import Kind
from govtext_core.explore.groups import Groups
from govtext_core.i18n import _
from govtext_core.reports import formats
from govtext_core.reports.bulletin import sections, wording
from govtext_core.reports.bulletin.coverage import Coverage
from govtext_core.reports.bulletin.headline import headline_figures
from govtext_core.reports.bulletin.hot_spots import hot_spots
from govtext_core.reports.bulletin.reply_times import DEADLINE
from govtext_core.reports.bulletin.word import word_bytes
from govtext_core.reports.document import Report, Scope, Section, listing

FORMATS: formats.Formats = {".docx": word_bytes, **formats.FORMATS}


def bulletin_report(
    corpus: Corpus,
    found: dict[Kind, Groups],
    scope: Scope,
    deadline: int = DEADLINE,
    desk: tuple[Corpus, pd.DataFrame] | None = None,
) -> Report:
    """Write the bulletin of the scope's dates. What the file has no column for is left out.

    `found` has the whole corpus's incidents and matters. `deadline` is in working days. `desk` is the
    corpus under the desk's label column, and what the model said of its rows as they came.
    """
    coverage, facets = Coverage.of(corpus, scope), facets_of(corpus)
    parts = [
        sections.volume(corpus, coverage),
        sections.breakdown(_("Types of message"), corpus, coverage, facets.type, drawn=True),
        sections.breakdown(_("Categories of message"), corpus, coverage, facets.category, drawn=True),
        sections.breakdown(_("Places"), corpus, coverage, facets.place, drawn=False),
        sections.breakdown(_("Handling units"), corpus, coverage, facets.unit, drawn=False),
        *hot_spots(corpus, coverage, scope, found, facets.unit),
        sections.reply_times(corpus, coverage, facets, deadline),
        sections.routing(*desk, coverage.rows) if desk else None,
    ]
    numbered = [
        replace(part, title=wording.numbered(at, part.title))
        for at, part in enumerate(filter(None, parts), 1)
    ]
    title, columns = _("Bulletin of messages"), [facets.type, facets.category, facets.place, facets.unit]
    if coverage.period:
        title = _("{title} ({period})", title=title, period=wording.days(coverage.period))
    notes = scope.notes(corpus.times[~corpus.is_copy])
    if coverage.comparison and any(columns):
        notes.append(
            _("A rise is beyond chance if both the number a day and the share grew significantly, at 5%.")
        )

    def messages() -> Section:
        # Named apart from the list's own columns, which a file's may share a name with.
        names = [_("Type of message"), _("Category of message"), _("Place"), _("Handling unit")]
        facts = {
            name: values_in(corpus, column) for name, column in zip(names, columns, strict=True) if column
        }
        return listing(_("List of messages"), corpus, pd.DataFrame(facts, coverage.rows), scope, ())

    return Report(title, notes, headline_figures(corpus, coverage), [], numbered, messages)
