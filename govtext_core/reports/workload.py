"""The report that needs no labels: where a model sends the messages."""

from functools import partial

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.overview import periods
from govtext_core.explore.terms import distinctive_terms
from govtext_core.i18n import UserError, _
from govtext_core.reports.document import EXCERPT, Figure, Report, Scope, Section, listing
from govtext_core.routing.policy import HOLD, ROUTE, SHARE

_EXAMPLES = 8
_TERMS = 6
_CLASSES = 15


def workload_report(corpus: Corpus, routed: pd.DataFrame, basis: str, scope: Scope) -> Report:
    """Report where a model sent messages. `routed` is from `Router.route`; `basis` says which they are."""
    title = _("Suggested routing")
    if name := scope.department:
        is_co_handler = (routed["decision"] == SHARE) & (routed["second"] == name)
        routed, title = routed[(routed["predicted"] == name) | is_co_handler], f"{title} · {name}"
    if routed.empty:
        raise UserError("{name} has no messages in this report.", name=name or _("Corpus"))
    notes = [basis, *scope.notes(corpus.times[routed.index])]
    routed = routed.loc[scope.rows(corpus, routed.index)]
    shares, times = routed["decision"].value_counts(), corpus.times[routed.index]
    figures = [Figure(_("Messages"), f"{len(routed):,}")] + [
        Figure(_(decision), f"{shares.get(decision, 0):,}", f"{shares.get(decision, 0) / len(routed):.1%}")
        for decision in (ROUTE, SHARE, HOLD)
    ]
    facts, percent = _facts(routed), (_("Confidence"),)
    appendix, sections = [], [_classes(corpus, routed, scope)]
    if times.notna().any():
        counts = pd.crosstab(periods(times)[0], routed["decision"] == HOLD, dropna=False)
        table = pd.DataFrame({_("Messages"): counts.sum(axis=1), _(HOLD): counts.get(True, 0)})
        table = table[table.index.notna()].reset_index(names=_("Time"))
        sections.append(Section(_("Over time"), table, bars=(_("Messages"), _(HOLD)), form="timeline"))
    for heading, is_held in ((_("Examples: sent on"), False), (_("Examples: held for a person"), True)):
        rows = routed[(routed["decision"] == HOLD) == is_held].sample(frac=1, random_state=0)
        # One of each class before a second of any.
        rows = rows.groupby("predicted").cumcount().nsmallest(_EXAMPLES).index
        examples = scope.messages(corpus, facts.loc[rows], EXCERPT)
        appendix.append(Section(heading, examples, percent=percent, form="messages"))
    return Report(
        title,
        notes,
        figures,
        [] if name else _findings(routed),
        sections,
        partial(listing, _("All messages"), corpus, facts, scope, percent),
        [section for section in appendix if len(section.table)],
    )


def _facts(routed: pd.DataFrame) -> pd.DataFrame:
    columns = {
        _("Suggested"): routed["predicted"],
        _("Co-handler"): routed["second"].where(routed["decision"] == SHARE, ""),
        _("Confidence"): routed["confidence"],
        _("Decision"): routed["decision"].map({decision: _(decision) for decision in (ROUTE, SHARE, HOLD)}),
    }
    return pd.DataFrame(columns)


def _classes(corpus: Corpus, routed: pd.DataFrame, scope: Scope) -> Section:
    sizes = routed["predicted"].value_counts()
    table = pd.crosstab(routed["predicted"], routed["decision"])
    table = table.reindex(index=sizes.index, columns=[ROUTE, SHARE, HOLD], fill_value=0).rename(columns=_)
    table.insert(0, _("Messages"), sizes)
    rows = routed.groupby("predicted").groups
    table[_("Keywords")] = [
        scope.terms(corpus, rows[name], distinctive_terms(corpus, rows[name], count=_TERMS).index)
        for name in sizes.index
    ]
    table = table.reset_index(names=_("Suggested"))
    return Section(_("By class"), table, bars=(_("Messages"),), most_printed=_CLASSES)


def _findings(routed: pd.DataFrame) -> list[str]:
    is_held = routed["decision"] == HOLD
    sent, held = (routed.loc[rows, "predicted"].value_counts() for rows in (~is_held, is_held))
    sentences = [_("{n:,} messages, or {share:.1%}, need a person.", n=is_held.sum(), share=is_held.mean())]
    if len(sent):
        sentences.append(_("{name} gets the most of the others: {n:,}.", name=sent.index[0], n=sent.iloc[0]))
    if len(held):
        sentences.append(
            _(
                "Among the held, the commonest suggestion is {name}: {n:,}.",
                name=held.index[0],
                n=held.iloc[0],
            )
        )
    return sentences
