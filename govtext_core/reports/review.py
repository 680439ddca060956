"""The report on misroutes, for all departments or for one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.breakdowns import by_length, by_time, error_rates, trend
from govtext_core.evaluation.confusing_terms import pair_table
from govtext_core.evaluation.findings import department_findings, findings
from govtext_core.evaluation.metrics import Estimate, proportion
from govtext_core.evaluation.misroutes import balance
from govtext_core.evaluation.promise import outcome, right_places
from govtext_core.i18n import UserError, _
from govtext_core.reports.document import EXCERPT, Figure, Report, Scope, Section, listing

_PAIRS = 15
_EXAMPLES, _EXAMPLES_A_PAIR = 10, 2


def review_report(assignments: Assignments, scope: Scope) -> Report:
    notes = [assignments.basis, *scope.notes(_times(assignments, scope.department))]
    assignments = replace(
        assignments, table=assignments.table.loc[scope.rows(assignments.corpus, assignments.table.index)]
    )
    scores, astray, name = assignments.scores, assignments.astray, scope.department
    if name is None:
        title, sentences = _("Misrouted messages"), findings(scores)
        figures = [Figure(_("Messages"), f"{scores.rows:,}")]
        figures += [_estimated(_(figure), estimate) for figure, estimate in scores.headline.items()]
        sections = list(_all_departments(assignments, scope))
    elif name in scores.confusion.index:
        title, sentences = _("Misrouted messages: {name}", name=name), department_findings(scores, name)
        astray = astray[(astray["label"] == name) | (astray["predicted"] == name)]
        figures, sections = (
            _department_figures(assignments, name),
            list(_one_department(assignments, name, scope)),
        )
    else:
        raise UserError("{name} has no messages in this report.", name=name)
    return Report(
        title,
        notes,
        figures,
        sentences,
        [section for section in sections if len(section.table)],
        partial(
            listing,
            _("All misrouted messages"),
            assignments.corpus,
            assignments.shown(astray),
            scope,
            _percent(),
        ),
    )


def _times(assignments: Assignments, department: str | None) -> pd.Series:
    if department is None:
        return assignments.times
    return assignments.times[(assignments.table[["label", "predicted"]] == department).any(axis=1)]


def _all_departments(assignments: Assignments, scope: Scope) -> Iterator[Section]:
    scores, precision, recall, rate = assignments.scores, _("Precision"), _("Recall"), _("Share misrouted")
    names = {"messages": _("Messages"), "lost": _("Lost"), "received": _("Wrongly received")}
    classes = balance(scores.confusion).join(scores.per_class.drop(columns="support"))
    classes = classes.rename(columns=names | {"precision": precision, "recall": recall, "f1": "F1"})
    note = _(
        "Precision: of the messages sent to a class, the share that belong there. "
        "Recall: of those that belong there, the share that arrived. F1 balances the two."
    )
    yield Section(
        _("By class"), classes.reset_index(names=_("Class")), note, (precision, recall, "F1"), (_("Lost"),)
    )
    yield _pairs(_("Commonest misroutes"), assignments, assignments.pairs)
    corner = f"{assignments.label_title} ↓ {assignments.predicted_title} →"
    yield Section(_("Confusion matrix"), scores.confusion.reset_index(names=corner), form="matrix")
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
    yield _examples(_("Examples"), assignments, assignments.pairs, scope)


def _one_department(assignments: Assignments, name: str, scope: Scope) -> Iterator[Section]:
    lost, received = (assignments.pairs[assignments.pairs[side] == name] for side in ("label", "predicted"))
    yield _pairs(_("Where its messages went"), assignments, lost)
    yield _pairs(_("Whose messages it received"), assignments, received)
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
    return [*figures, _estimated(_("Arrived rightly"), proportion(own - lost, own))] if own else figures


def _estimated(name: str, estimate: Estimate) -> Figure:
    interval = _("95% interval: {low:.1%} to {high:.1%}", low=estimate.low, high=estimate.high)
    return Figure(name, f"{estimate.value:.1%}", interval)


def _pairs(title: str, assignments: Assignments, pairs: pd.DataFrame) -> Section:
    note = _("Pulling terms: words in these messages that are typical of the class they were sent to.")
    return Section(
        title, pair_table(assignments, pairs), note, (_("Share lost"),), (_("Messages"),), most_printed=_PAIRS
    )


def _decisions(predictions: pd.DataFrame) -> Section:
    names = {"messages": _("Messages"), "share": _("Share"), "value": _("Accuracy")}
    table = outcome(predictions["decision"].to_numpy(), right_places(predictions))[[*names]]
    table = table.rename(index=_, columns=names).reset_index(names=_("Decision"))
    note = _("A shared message counts as right if either department is; a held one, if the suggestion was.")
    return Section(_("Routing policy"), table, note, (_("Share"), _("Accuracy")), (_("Share"),))


def _examples(title: str, assignments: Assignments, pairs: pd.DataFrame, scope: Scope) -> Section:
    """Some from each of the largest pairs, and no text twice."""
    pairs = pairs.head(_EXAMPLES // _EXAMPLES_A_PAIR)
    rows = pairs[["label", "predicted"]].merge(assignments.astray.reset_index(names="row")).set_index("row")
    rows = rows.groupby(["label", "predicted"]).head(5 * _EXAMPLES)
    rows = rows[~assignments.corpus.messages.loc[rows.index, "body"].duplicated()]
    rows = rows.groupby(["label", "predicted"]).head(_EXAMPLES // max(len(pairs), 1))
    table = scope.messages(assignments.corpus, assignments.shown(rows), EXCERPT)
    return Section(title, table, percent=_percent(), form="messages")


def _percent() -> tuple[str, ...]:
    return (_("Confidence"),)
