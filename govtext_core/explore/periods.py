"""Stretches of whole days, and which of them a file really covers."""

import math
from dataclasses import dataclass
from typing import Self

import pandas as pd

DAY = pd.Timedelta(days=1)
_RECENT_DAYS = 30
_ENOUGH = 30  # messages expected in a few days, for their lack to mean something
_THIN = 1 / 3  # of the usual rate: an export's ends are thinner than this, and hold only stragglers
_CUT_SHORT = 0.25  # of a usual day's messages: if more come after the last one's hour, its day is not whole


@dataclass(frozen=True)
class Period:
    """Whole days, both ends included."""

    first: pd.Timestamp
    last: pd.Timestamp

    @classmethod
    def of(cls, times: pd.Series) -> Self | None:
        """Return the days of these times, but for mistyped years that lie far from all the others."""
        if times.isna().all():
            return None
        low, high = times.quantile(0.02, "higher"), times.quantile(0.98, "lower")
        margin = max(2 * (high - low), pd.Timedelta(days=366))
        usual = times[(low - times <= margin) & (times - high <= margin)] if low <= high else times
        return cls(usual.min().normalize(), usual.max().normalize())

    @classmethod
    def covered(cls, times: pd.Series) -> Self | None:
        """Like `of`, but without stragglers at either end, or a last day that the export cuts short."""
        if (whole := cls.of(times)) is None:
            return None
        times = times[whole.holds(times)]
        daily = (
            times.dt.normalize().value_counts().reindex(pd.date_range(whole.first, whole.last), fill_value=0)
        )
        low, high = times.quantile([0.05, 0.95]).dt.normalize()
        rate = daily[low:high].mean()
        width = math.ceil(_ENOUGH / max(rate, 1e-3))

        def end(counts: pd.Series) -> pd.Timestamp:
            busy = (counts > 0) & (counts.rolling(width).mean() >= _THIN * rate)
            return counts.index[busy][-1] if busy.any() else counts.index[-1]

        first, last = sorted([end(daily[::-1]), end(daily)])
        hours, latest = times - times.dt.normalize(), times[times < last + DAY].max() - last
        is_cut_short = rate >= _ENOUGH and first < last and (hours > latest).mean() > _CUT_SHORT
        return cls(first, last - DAY if is_cut_short else last)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def months(self) -> int:
        """The calendar months that make it up exactly, or 0."""
        if not (self.first.is_month_start and self.last.is_month_end):
            return 0
        return 12 * (self.last.year - self.first.year) + self.last.month - self.first.month + 1

    def holds(self, times: pd.Series) -> pd.Series:
        return (times >= self.first) & (times < self.last + DAY)

    def within(self, other: "Period") -> "Period | None":
        """Return the days that both have, if there are any."""
        first, last = max(self.first, other.first), min(self.last, other.last)
        return Period(first, last) if first <= last else None

    def recent(self) -> "Period":
        """Return its last 30 days, or its second half if that is shorter."""
        return Period(self.last - (min(_RECENT_DAYS, max(self.days // 2, 1)) - 1) * DAY, self.last)

    def before(self) -> "Period":
        """Return as many days, just before these."""
        return Period(self.first - self.days * DAY, self.first - DAY)

    def previous(self) -> "Period":
        """Like `before`, but calendar months follow calendar months."""
        if self.months:
            return Period(self.first - pd.DateOffset(months=self.months), self.first - DAY)
        return self.before()

    def latest(self, unit: str) -> "Period | None":
        """Return the last whole week ("W") or month ("M") in it, if there is one."""
        latest = (self.last + DAY).to_period(unit) - 1
        start = latest.start_time
        return Period(start, latest.end_time.normalize()) if start >= self.first else None
