"""A confusion matrix's figures as they are read, on a page and in a report alike."""

from govtext_core.evaluation.metrics import ENOUGH, Estimate, Scores, written_share
from govtext_core.evaluation.misroutes import balance
from govtext_core.i18n import _
from govtext_core.reports.document import Figure, Section

FEWEST_FOR_A_RATE = 5  # in a table, where the count stands beside it
_MOST_PRINTED = 20


def share_figure(name: str, estimate: Estimate, count: int) -> Figure:
    """Write a share of `count` messages, with its interval."""
    note = _("95% interval: {low:.1%} to {high:.1%}", low=estimate.low, high=estimate.high)
    return Figure(
        name, written_share(estimate.value, count), note if count >= ENOUGH else _("Too few to judge")
    )


def headline_figures(scores: Scores) -> list[Figure]:
    """Write the accuracy and, if there are enough messages, the two means of F1."""
    figures = [share_figure(_(name), estimate, scores.rows) for name, estimate in scores.headline.items()]
    return figures if scores.rows >= ENOUGH else figures[:1]


def class_section(scores: Scores) -> Section:
    """Give each class its counts and rates, the largest class first."""
    counts, rates = balance(scores.confusion), scores.per_class
    has_own, has_sent = (scores.confusion.sum(axis=axis) >= FEWEST_FOR_A_RATE for axis in (1, 0))
    shares = {
        _("Precision"): rates["precision"].where(has_sent),
        _("Recall"): rates["recall"].where(has_own),
        "F1": rates["f1"].where(has_own | has_sent),
    }
    names = {"messages": _("Messages"), "lost": _("Lost"), "received": _("Wrongly received")}
    table = counts.rename(columns=names).assign(**shares).reset_index(names=_("Class"))
    note = _(
        "Precision: of the messages sent to a class, the share that belong there. "
        "Recall: of those that belong there, the share that arrived. F1 balances the two."
    )
    if not (has_own & has_sent).all():
        note += " " + _("A rate from under {n} messages is left blank.", n=FEWEST_FOR_A_RATE)
    return Section(_("By class"), table, note, tuple(shares), (_("Lost"),), most_printed=_MOST_PRINTED)
