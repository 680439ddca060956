"""The bulletin's sections of figures. Each function returns None if the file has nothing for it."""

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.metrics import written_share
from govtext_core.evaluation.monitoring import weekly_rates
from govtext_core.explore.facets import Facets, values_in
from govtext_core.explore.overview import periods
from govtext_core.i18n import _
from govtext_core.reports.bulletin import wording
from govtext_core.reports.bulletin.coverage import Comparison, Coverage
from govtext_core.reports.bulletin.reply_times import ReplyTimes, keeps_chinese_holidays
from govtext_core.reports.document import Section
from govtext_core.routing.policy import ROUTE

_NAMED, _PRINTED = 3, 6  # values in a sentence, and rows in a table or chart
_UNITS = 10  # whose time to reply is printed


def volume(corpus: Corpus, coverage: Coverage) -> Section:
    title, count = _("Volume"), len(coverage.rows)
    if coverage.period is None:
        return Section(title, pd.DataFrame(), paragraphs=(_("In all, {n:,} messages came.", n=count),))
    period, busy, times = coverage.period, coverage.busy, corpus.times[coverage.rows]
    sentences = [_("{period}: {n:,} messages came.", period=wording.days(period), n=count)]
    if busy and 1 < busy.days <= count:  # a rate under one a day says little
        inside = int(busy.holds(times).sum())
        rate = f"{inside / busy.days:,.1f}"
        sentences.append(
            _("That is {rate} a day.", rate=rate)
            if busy == period
            else _(
                "The file is fullest for {period}, with {n:,} of them, or {rate} a day.",
                period=wording.days(busy),
                n=inside,
                rate=rate,
            )
        )
    sentences.append(_against_before(coverage))
    daily = times.dt.normalize().value_counts().sort_index()
    if len(daily) > 1:
        sentences.append(
            _("The busiest day was {day}, with {n:,}.", day=wording.day(daily.idxmax()), n=daily.max())
        )
    steps, caption = periods(times)
    counts = steps.value_counts(sort=False)
    table = pd.DataFrame({_("Time"): counts.index.astype("str"), _("Messages"): counts.to_numpy()})
    told = (wording.paragraph(*sentences),)
    if len(table) == 1:
        return Section(title, pd.DataFrame(), paragraphs=told)
    return Section(title, table, _(caption), bars=(_("Messages"),), form="timeline", paragraphs=told)


def _against_before(coverage: Coverage) -> str:
    if (comparison := coverage.comparison) is None:
        return _("The file has no earlier period to compare with.")
    figures = {"before": wording.days(comparison.before), "earlier": len(comparison.before_rows)}
    figures["change"] = wording.change(comparison.change)
    if coverage.is_compared_whole:
        return _("The period before ({before}) had {earlier:,}: {change}.", **figures)
    figures |= {"now": wording.days(comparison.now), "n": len(comparison.now_rows)}
    return _("Like for like, {now} had {n:,} and {before} had {earlier:,}: {change}.", **figures)


def breakdown(
    title: str, corpus: Corpus, coverage: Coverage, column: str | None, drawn: bool
) -> Section | None:
    """Tell which of a column's values lead, and which rose."""
    values = values_in(corpus, column)
    counts = values[coverage.rows].value_counts().drop("", errors="ignore")
    if counts.empty:
        return None
    total, shares = counts.sum(), counts / counts.sum()
    leaders = wording.listed(
        _("{name} ({n:,}, {share:.1%})", name=name, n=n, share=shares[name])
        for name, n in counts.head(_NAMED).items()
    )
    sentences = [_("By {column}, the most are {leaders}.", column=column, leaders=leaders)]
    if total < len(coverage.rows):
        sentences.append(_("Shares are of the {n:,} messages in which it is filled in.", n=total))
    table = pd.DataFrame({_("Name"): counts.index, _("Messages"): counts, _("Share"): shares})
    if comparison := coverage.comparison:
        sentences.append(_rises(comparison, values, coverage.is_compared_whole))
        if coverage.is_compared_whole:
            before = values[comparison.before_rows].value_counts().reindex(counts.index, fill_value=0)
            table[_("Period before")] = before
            table[_("Change")] = counts / before.where(before > 0) - 1
    return Section(
        title,
        table.reset_index(drop=True),
        percent=(_("Share"), _("Change")),
        bars=(_("Messages"),) if drawn else (),
        most_printed=_PRINTED,
        paragraphs=(wording.paragraph(*sentences),),
    )


def _rises(comparison: Comparison, values: pd.Series, is_whole: bool) -> str:
    period = _("this period") if is_whole else wording.days(comparison.now)
    if (rises := comparison.rises(values)).empty:
        return _("In {period}, none rose beyond chance.", period=period)
    told = (
        _("{name} (from {before:,} to {now:,})", name=name, before=before, now=now)
        for name, now, before in rises.head(_NAMED).itertuples()
    )
    return _(
        "In {period}, {n} rose beyond chance, most clearly {rises}.",
        period=period,
        n=len(rises),
        rises=wording.listed(told),
    )


def reply_times(corpus: Corpus, coverage: Coverage, facets: Facets, deadline: int) -> Section | None:
    replies = ReplyTimes.of(corpus, facets.replied, coverage.rows) if facets.replied else None
    if replies is None:
        return None
    taken, on_time, sentences = replies.taken, replies.on_time(deadline), []
    if len(taken):
        sentences.append(
            _(
                "{n:,} messages were replied to, in a median of {median:g} working days, "
                "and nine in ten within {most}.",
                n=len(taken),
                median=taken.median(),
                most=taken.quantile(0.9, "higher"),
            )
        )
    if len(replies.waited):
        sentences.append(
            _(
                "By {day}, {n:,} had no reply, and {late:,} of those were overdue.",
                day=wording.day(replies.as_of),
                n=len(replies.waited),
                late=int((replies.waited > deadline).sum()),
            )
        )
    if len(on_time):
        sentences.append(
            _(
                "Against a deadline of {deadline} working days, {kept:,} of the {n:,} that were replied "
                "to or overdue were on time ({rate:.1%}).",
                deadline=deadline,
                kept=int(on_time.sum()),
                n=len(on_time),
                rate=on_time.mean(),
            )
        )
    notes = [_("Working days are counted from the day after the message, Monday to Friday.")]
    if keeps_chinese_holidays(corpus):
        notes.append(_("China's public holidays and their make-up days are allowed for."))
    if replies.reversed:
        notes.append(_("Replies dated before their message are left out: {n}.", n=replies.reversed))
    title, note = _("Time to reply"), wording.paragraph(*notes)
    if (by_unit := replies.by(values_in(corpus, facets.unit), deadline)).empty:
        bands = replies.bands()
        table = pd.DataFrame(
            {_("Working days to reply"): bands.index.astype("str"), _("Messages"): bands.to_numpy()}
        )
        note = wording.paragraph(_("Replies by the working days that they took."), note)
        return Section(title, table, note, bars=(_("Messages"),), paragraphs=(wording.paragraph(*sentences),))
    sentences.append(_("The units with the most late replies come first below."))
    names = [
        _("Handling unit"),
        _("Replied to or overdue"),
        _("Late"),
        _("On time"),
        _("Median working days"),
    ]
    table, told = by_unit.reset_index().set_axis(names, axis=1), (wording.paragraph(*sentences),)
    return Section(title, table, note, percent=(_("On time"),), most_printed=_UNITS, paragraphs=told)


def routing(corpus: Corpus, routed: pd.DataFrame, rows: pd.Index) -> Section | None:
    """Tell how the desk's model fared on these rows."""
    if (routed := routed[routed.index.isin(rows)]).empty:
        return None
    counts = weekly_rates(corpus, routed).select_dtypes("integer").sum()
    automatic = int((routed["decision"] == ROUTE).sum())
    sentences = [
        _(
            "The model gave a suggestion for {n:,} messages, and routed {automatic:,} of them "
            "({share:.1%}) automatically.",
            n=len(routed),
            automatic=automatic,
            share=automatic / len(routed),
        )
    ]
    if checked := counts["checked"]:
        agreed = written_share(1 - counts["overridden"] / checked, checked)
        sentences.append(
            _("Of the {n:,} whose unit is now known, it had {agreed} right.", n=checked, agreed=agreed)
        )
    else:
        sentences.append(_("None has been checked yet, so it is not known how many were right."))
    if checked := counts["automatic_checked"]:
        sentences.append(
            _(
                "Of those, {n:,} were routed automatically, and {wrong:,} had to go to another unit.",
                n=checked,
                wrong=counts["automatic_overridden"],
            )
        )
    return Section(_("Routing quality"), pd.DataFrame(), paragraphs=(wording.paragraph(*sentences),))
