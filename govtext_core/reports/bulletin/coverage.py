"""Which messages a bulletin covers, and which earlier ones they are compared with."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import binom, false_discovery_control, hypergeom

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.periods import DAY, Period
from govtext_core.reports.document import Scope

_FALSE_RISES = 0.05  # the share of the rises that are told which may be chance
_FEWEST = 5  # messages in both periods together: fewer could never show a rise, and would only blunt the test


@dataclass(frozen=True, eq=False)
class Comparison:
    now: Period
    before: Period
    now_rows: pd.Index
    before_rows: pd.Index

    @property
    def change(self) -> float:
        return len(self.now_rows) / len(self.before_rows) - 1

    def rises(self, values: pd.Series) -> pd.DataFrame:
        """Return the counts, `now` and `before`, of the values that rose beyond chance, surest first.

        Both the share must rise (Fisher's test), or a busy month would raise all, and the number a day (the
        binomial test), or a fall in the rest would. Benjamini and Hochberg's rule allows for trying many.
        """
        values = values[values != ""]
        sides = {"now": self.now_rows, "before": self.before_rows}
        counts = pd.DataFrame({side: values.reindex(rows).value_counts() for side, rows in sides.items()})
        counts = counts.fillna(0).astype(int)
        now, before = counts.sum()
        counts = counts[counts.sum(axis=1) >= _FEWEST]
        if counts.empty:
            return counts
        both, time_share = counts.sum(axis=1), self.now.days / (self.now.days + self.before.days)
        of_share = hypergeom.sf(counts["now"] - 1, now + before, both, now)
        of_number = binom.sf(counts["now"] - 1, both, time_share)
        counts = counts.assign(chance=false_discovery_control(np.maximum(of_share, of_number).clip(0, 1)))
        return counts[counts["chance"] <= _FALSE_RISES].sort_values("chance")[["now", "before"]]


@dataclass(frozen=True, eq=False)
class Coverage:
    rows: pd.Index
    period: Period | None  # None if no message has a time
    busy: Period | None  # the part of it that the file really covers
    comparison: Comparison | None

    @classmethod
    def of(cls, corpus: Corpus, scope: Scope) -> Self:
        """With no first day, the latest month or week that it covers is compared with the one before."""
        times = corpus.times[~corpus.is_copy]
        rows, covered = scope.rows(corpus, times.index), Period.covered(times)
        if covered is None:
            return cls(rows, None, None, None)
        own = Period.of(times[rows]) or covered
        period = Period(pd.Timestamp(scope.since or own.first), pd.Timestamp(scope.until or own.last))
        busy = period.within(covered)
        if scope.since:
            return cls(rows, period, busy, _compared(times, period, covered))
        latest = [busy.latest("M"), busy.latest("W"), busy.recent()] if busy else []
        whole = (one for one in latest if one and one.previous().first >= covered.first)
        return cls(rows, period, busy, next((_compared(times, one, covered) for one in whole), None))

    @property
    def is_compared_whole(self) -> bool:
        return self.comparison is not None and self.comparison.now == self.period


def _compared(times: pd.Series, period: Period, covered: Period) -> Comparison | None:
    """Compare with the previous period. If the file lacks days of either, both lose the same days."""
    now, before = period, period.previous()
    skipped = max((covered.first - before.first).days, 0)
    reach = min(now.days, (covered.last - now.first).days + 1)
    if skipped or reach < now.days:
        reach = min(reach, before.days)
        if 2 * skipped > reach or reach < 1:
            return None
        now, before = (
            Period(one.first + skipped * DAY, one.first + (reach - 1) * DAY) for one in (now, before)
        )
    comparison = Comparison(now, before, times.index[now.holds(times)], times.index[before.holds(times)])
    return comparison if len(comparison.before_rows) else None
