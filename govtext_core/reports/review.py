"""The report on misroutes, for all departments or for one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.breakdowns import by_length, by_time, error_rates, trend
from govtext_core.evaluation.causes import involved, summary
from govtext_core.evaluation.confusing_terms import pair_table
from govtext_core.evaluation.findings import department_findings, findings, leading_causes, total
from govtext_core.evaluation.grouping import BY_CLASS, groupings, matrix_of
from govtext_core.evaluation.metrics import proportion
from govtext_core.evaluation.misroutes import balance
from govtext_core.evaluation.promise import outcome, right_places
from govtext_core.i18n import UserError, _
from govtext_core.reports.document import EXCERPT, Figure, Report, Scope, Section, listing
from govtext_core.reports.figures import FEWEST_FOR_A_RATE, class_section, headline_figures, share_figure

_PAIRS = 15
_EXAMPLES, _EXAMPLES_A_PAIR = 10, 2


def review_report(assignments: Assignments, scope: Scope) -> Report:
    """Report on diagnosed assignments: one page of causes and findings, and the rest as an appendix."""
    notes = [assignments.basis, *scope.notes(_times(assignments, scope.department))]
    assignments = replace(
        assignments, table=assignments.table.loc[scope.rows(assignments.corpus, assignments.table.index)]
    )
    scores, astray, name = assignments.scores, assignments.astray, scope.department
    if name is None:
        title, sentences = _("Misrouted messages"), []
        figures = [Figure(_("Messages"), f"{scores.rows:,}"), Figure(_("Misrouted"), f"{len(astray):,}")]
        figures.append(share_figure(_("Accuracy"), scores.accuracy, scores.rows))
        said = Section(_("Findings"), pd.DataFrame(), paragraphs=(total(scores), *findings(scores)))
        sections = [_causes(astray), said]
        appendix = list(_all_departments(assignments, scope))
    elif name in scores.confusion.index:
        astray = astray[(astray["label"] == name) | (astray["predicted"] == name)]
        title = _("Misrouted messages: {name}", name=name)
        sentences = [*department_findings(scores, name), *leading_causes(astray)]
        figures, sections = _department_figures(assignments, name), [_causes(astray)]
        appendix = list(_one_department(assignments, name, scope))
    else:
        raise UserError("{name} has no messages in this report.", name=name)
    facts = assignments.shown(astray)
    return Report(
        title,
        notes,
        figures,
        sentences,
        [section for section in sections if len(section.table) or section.paragraphs],
        partial(listing, _("All misrouted messages"), assignments.corpus, facts, scope, _percent()),
        [section for section in appendix if len(section.table)],
    )


def _causes(astray: pd.DataFrame) -> Section:
    names = {"name": _("Cause"), "messages": _("Messages"), "share": _("Share"), "meaning": _("Meaning")}
    table = summary(astray).rename(columns=names | {"chiefly": _("Chiefly"), "step": _("What to do")})
    return Section(_("Why it went astray"), table, percent=(_("Share"),), form="causes")


def _times(assignments: Assignments, department: str | None) -> pd.Series:
    if department is None:
        return assignments.times
    return assignments.times[(assignments.table[["label", "predicted"]] == department).any(axis=1)]


def _all_departments(assignments: Assignments, scope: Scope) -> Iterator[Section]:
    scores, rate = assignments.scores, _("Share misrouted")
    yield _cause_examples(assignments, scope)
    means = (f"{name} {value} ({note})" for name, value, note in headline_figures(scores)[1:])
    yield replace(class_section(scores), paragraphs=tuple(means))
    yield _pairs(_("Commonest misroutes"), assignments, assignments.pairs, scope)
    corner = f"{assignments.label_title} ↓ {assignments.predicted_title} →"
    for grouping, groups in groupings(assignments).items():
        title = " · ".join([_("Confusion matrix"), *([] if grouping == BY_CLASS else [_(grouping)])])
        yield Section(title, matrix_of(scores.confusion, groups).reset_index(names=corner), form="matrix")
    if "decision" in assignments.table:
        yield _decisions(assignments.table)

    def rates(bands: pd.Series, heading: str) -> pd.DataFrame:
        columns = {"messages": _("Messages"), "astray": _("Misrouted"), "value": rate}
        return error_rates(assignments, bands)[[*columns]].rename(columns=columns).reset_index(names=heading)

    if assignments.times.notna().any():
        yield Section(
            _("Over time"), rates(by_time(assignments), _("Time")), "", (rate,), (rate,), "timeline"
        )
    yield Section(_("By length"), rates(by_length(assignments), _("Characters")), "", (rate,), (rate,))


def _one_department(assignments: Assignments, name: str, scope: Scope) -> Iterator[Section]:
    lost, received = (assignments.pairs[assignments.pairs[side] == name] for side in ("label", "predicted"))
    yield _pairs(_("Where its messages went"), assignments, lost, scope)
    yield _pairs(_("Whose messages it received"), assignments, received, scope)
    if assignments.times.notna().any():
        names = {"messages": _("Its own messages"), "lost": _("Lost"), "received": _("Wrongly received")}
        periods = trend(assignments, name).rename(columns=names).reset_index(names=_("Time"))
        yield Section(_("Over time"), periods, bars=(_("Wrongly received"), _("Lost")), form="timeline")
    yield _examples(_("Examples: lost"), assignments, lost, scope)
    yield _examples(_("Examples: wrongly received"), assignments, received, scope)


def _department_figures(assignments: Assignments, name: str) -> list[Figure]:
    own, lost, received = balance(assignments.scores.confusion).loc[name].tolist()
    counts = {_("Its own messages"): own, _("Lost"): lost, _("Wrongly received"): received}
    figures = [Figure(heading, f"{count:,}") for heading, count in counts.items()]
    return (
        [*figures, share_figure(_("Arrived rightly"), proportion(own - lost, own), own)] if own else figures
    )


def _pairs(title: str, assignments: Assignments, pairs: pd.DataFrame, scope: Scope) -> Section:
    table, heading = pair_table(assignments, pairs), _("Pulling terms")
    rows = assignments.astray.groupby(["label", "predicted"]).groups
    table[heading] = [
        terms and scope.terms(assignments.corpus, rows[label, predicted], terms.split())
        for label, predicted, terms in zip(pairs["label"], pairs["predicted"], table[heading], strict=True)
    ]
    note = _("Pulling terms: words in these messages that are typical of the class they were sent to.")
    return Section(title, table, note, (_("Share lost"),), (_("Messages"),), most_printed=_PAIRS)


def _decisions(predictions: pd.DataFrame) -> Section:
    names = {"messages": _("Messages"), "share": _("Share"), "value": _("Accuracy")}
    table = outcome(predictions["decision"].to_numpy(), right_places(predictions))[[*names]]
    table = table.assign(value=table["value"].where(table["messages"] >= FEWEST_FOR_A_RATE))
    table = table.rename(index=_, columns=names).reset_index(names=_("Decision"))
    note = _("A shared message counts as right if either department is; a held one, if the suggestion was.")
    return Section(_("Routing policy"), table, note, (_("Share"), _("Accuracy")), (_("Share"),))


def _cause_examples(assignments: Assignments, scope: Scope) -> Section:
    """Show each cause in its commonest pairs of classes."""
    astray = assignments.astray
    where = involved(astray)
    sizes = where.groupby([astray["cause"], where]).transform("size")
    rows = astray[~pd.concat([astray["cause"], where], axis=1).duplicated()].assign(size=sizes)
    rows = rows.sort_values("size", ascending=False, kind="stable").groupby("cause").head(_EXAMPLES_A_PAIR)
    rows = rows.sort_values("cause", kind="stable", key=summary(astray).index.get_indexer)
    table = scope.messages(assignments.corpus, assignments.shown(rows), EXCERPT)
    return Section(_("Examples of each cause"), table, percent=_percent(), form="messages")


def _examples(title: str, assignments: Assignments, pairs: pd.DataFrame, scope: Scope) -> Section:
    """Show some messages of each of the largest pairs, and no text twice."""
    pairs = pairs.head(_EXAMPLES // _EXAMPLES_A_PAIR)
    rows = pairs[["label", "predicted"]].merge(assignments.astray.reset_index(names="row")).set_index("row")
    rows = rows.groupby(["label", "predicted"]).head(5 * _EXAMPLES)
    rows = rows[~assignments.corpus.messages.loc[rows.index, "body"].duplicated()]
    rows = rows.groupby(["label", "predicted"]).head(_EXAMPLES // max(len(pairs), 1))
    table = scope.messages(assignments.corpus, assignments.shown(rows), EXCERPT)
    return Section(title, table, percent=_percent(), form="messages")


def _percent() -> tuple[str, ...]:
    return (_("Confidence"),)
