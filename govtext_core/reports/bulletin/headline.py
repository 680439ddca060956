"""The figures that open the bulletin, and the overview of a corpus."""

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.facets import facets_of, values_in
from govtext_core.i18n import _
from govtext_core.reports.bulletin import wording
from govtext_core.reports.bulletin.coverage import Coverage
from govtext_core.reports.bulletin.reply_times import ReplyTimes
from govtext_core.reports.document import Figure, Scope


def headline_figures(corpus: Corpus, coverage: Coverage | None = None) -> list[Figure]:
    """Return the volume, each facet's leader and the time to reply, by default for the whole corpus."""
    coverage, facets = coverage or Coverage.of(corpus, Scope()), facets_of(corpus)
    figures = [Figure(_("Messages"), f"{len(coverage.rows):,}", _trend(coverage))]
    leading = {_("Commonest type"): facets.type, _("Commonest category"): facets.category}
    leading |= {_("Busiest place"): facets.place, _("Busiest unit"): facets.unit}
    for name, column in leading.items():
        values = values_in(corpus, column)[coverage.rows]
        if len(counts := values[values != ""].value_counts()):
            note = _(
                "{n:,} of {total:,} ({share:.1%})",
                n=counts.iloc[0],
                total=counts.sum(),
                share=counts.iloc[0] / counts.sum(),
            )
            figures.append(Figure(name, counts.index[0], note))
    replies = ReplyTimes.of(corpus, facets.replied, coverage.rows) if facets.replied else None
    if replies and len(replies.taken):
        note = _("Median of {n:,} replies", n=len(replies.taken))
        figures.append(Figure(_("Working days to reply"), f"{replies.taken.median():g}", note))
    return figures


def _trend(coverage: Coverage) -> str:
    if (comparison := coverage.comparison) is None:
        return ""
    change = wording.change(comparison.change)
    if coverage.is_compared_whole:
        return _("Against the period before: {change}", change=change)
    return _(
        "{period} against the period before: {change}", period=wording.days(comparison.now), change=change
    )
