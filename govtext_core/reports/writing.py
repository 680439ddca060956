"""A report on a file of messages, as the command line asks for it."""

from datetime import date
from pathlib import Path

import pandas as pd

from govtext_core.corpus.cleaning import EMPTY, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.label_heading import label_heading
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.diagnosis import diagnosed
from govtext_core.i18n import N_, UserError, _
from govtext_core.progress import SILENT, Progress
from govtext_core.reports.document import Scope
from govtext_core.reports.formats import check_destination, save
from govtext_core.reports.review import review_report
from govtext_core.reports.workload import workload_report
from govtext_core.routing.router import Router
from govtext_core.tables.cells import label_key


def write_report(
    router: Router,
    corpus: Corpus,
    path: Path,
    department: str | None = None,
    since: date | None = None,
    until: date | None = None,
    masked: bool = True,
    progress: Progress = SILENT,
) -> None:
    """Write a report as HTML or Excel, by the suffix: on misroutes or, with no labels, on suggestions."""
    check_destination(path := Path(path))
    labels = router.known_labels(corpus) if corpus.roles.label else corpus.labels
    is_labelled = labels.isin(router.classes).any()
    classes = [*router.classes, *(labels.unique() if is_labelled else ())]
    scope = Scope(_spelled(department, classes) if department else None, since, until, masked)
    originals = corpus.table.index[~corpus.is_copy]
    # Rows with no time are routed too, so that the report can say how many of them it leaves out.
    rows = scope.rows(corpus, originals).union(originals[corpus.times[originals].isna()])
    routed = router.route(corpus.messages.loc[rows], progress.part(0, 0.8), with_keywords=False)
    progress(N_("Writing the report"), 0.8)
    scored = rows[((labels != "") & (left_out(corpus) != EMPTY))[rows]]
    if is_labelled and len(scored):
        basis = _(
            "The model against the label in “{column}”. A saved model holds no message, so it cannot be "
            "known whether it learned from these: if it did, the figures are too good, and are no test.",
            column=corpus.roles.label,
        )
        if len(scored) < len(rows):
            basis += " " + _("Left out for having no label or no text: {n:,}.", n=len(rows) - len(scored))
        table = routed.assign(label=labels).loc[scored]
        assignments = Assignments(
            corpus, table, basis, label_heading(corpus), _("Suggested"), _examples(router)
        )
        report = review_report(diagnosed(assignments), scope)
    else:
        basis = _(
            "These messages have no labels that the model knows, so the report shows what it suggests, "
            "not how often it is right."
        )
        report = workload_report(corpus, routed, basis, scope)
    save(report, path)


def _examples(router: Router) -> pd.Series | None:
    """Give the messages that the model learned from, by class. One of format 1 or 2 does not know them."""
    return pd.Series(router.units.sizes, router.classes) if router.confidence else None


def _spelled(department: str, classes: list[str]) -> str:
    names = {label_key(name): name for name in classes if name}
    if label_key(department) not in names:
        raise UserError(
            "There is no class “{name}”; choose from: {names}.",
            name=department,
            names=", ".join(names.values()),
        )
    return names[label_key(department)]
