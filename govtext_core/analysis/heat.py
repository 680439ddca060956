"""How hot a group of messages is: its size, its recent growth and its likes."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.text.normalising import normalise

_LIKES = re.compile(
    r"(获|点)?赞(同|成)?(人?数量?|量|次数)?|(支持|顶|附议|喜欢)(人?数量?|量|次数)"
    r"|(n|num|number of|total)? ?(likes?|up ?votes?|votes|favou?rites?|me gusta|votos)( ?count)?"
)
_RECENT_DAYS = 30


def likes_column(corpus: Corpus) -> str | None:
    names = corpus.table.columns.tolist()
    headers = (re.sub(r"\(.*", "", header).replace("_", " ").strip() for header in normalise(names))
    return next((name for name, header in zip(names, headers, strict=True) if _LIKES.fullmatch(header)), None)


def likes(corpus: Corpus, rows: pd.Index) -> pd.Series | None:
    """A cell that holds no count gives 0."""
    if (column := likes_column(corpus)) is None:
        return None
    counts = pd.to_numeric(corpus.text(column)[rows].str.replace(",", ""), errors="coerce")
    return counts.where(counts.between(0, 1e12), 0).astype(int)


@dataclass(frozen=True)
class Period:
    """Whole days, both ends included."""

    first: pd.Timestamp
    last: pd.Timestamp

    @classmethod
    def of(cls, times: pd.Series) -> Self | None:
        """The days of these times, but for mistyped years that lie far from all the others."""
        if times.isna().all():
            return None
        low, high = times.quantile(0.02, "higher"), times.quantile(0.98, "lower")
        margin = max(2 * (high - low), pd.Timedelta(days=366))
        usual = times[(low - times <= margin) & (times - high <= margin)] if low <= high else times
        return cls(usual.min().normalize(), usual.max().normalize())

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def holds(self, times: pd.Series) -> pd.Series:
        return (times >= self.first) & (times < self.last + pd.Timedelta(days=1))

    def recent(self) -> "Period":
        """Its last 30 days, or its second half if that is shorter."""
        return Period(self.last - pd.Timedelta(days=min(_RECENT_DAYS, max(self.days // 2, 1)) - 1), self.last)

    def before(self) -> "Period":
        length = pd.Timedelta(days=self.days)
        return Period(self.first - length, self.last - length)

    def steps(self, most: int = 60) -> pd.PeriodIndex:
        """Its days, weeks, months, quarters or years: the shortest of which there are not too many."""
        units = {"D": 1, "W": 7, "M": 30, "Q": 91}
        unit = next((unit for unit, days in units.items() if self.days <= most * days), "Y")
        return pd.period_range(self.first, self.last, freq=unit)


def rank(corpus: Corpus, groups: pd.Series, period: Period | None) -> pd.DataFrame:
    """By group, the hottest first: `heat` and `messages`, and what the corpus has of the rest.

    Heat is the messages, plus their growth if they grew, plus the square root of the likes: one popular
    message must not outweigh dozens of people who wrote.
    """
    table = pd.DataFrame({"messages": groups.value_counts().sort_index()})
    table["heat"] = table["messages"]
    if period:
        times, recent = corpus.times[groups.index], period.recent()
        growth = recent.holds(times).astype(int) - recent.before().holds(times)
        table["growth"] = growth.groupby(groups).sum()
        table["first"], table["last"] = times.groupby(groups).min(), times.groupby(groups).max()
        table["heat"] += table["growth"].clip(lower=0)
    if (liked := likes(corpus, groups.index)) is not None:
        table["likes"] = liked.groupby(groups).sum()
        table["heat"] += np.sqrt(table["likes"]).round().astype(int)
    return table.sort_values("heat", ascending=False, kind="stable")


def timelines(groups: pd.Series, times: pd.Series, steps: pd.PeriodIndex) -> pd.DataFrame:
    """Messages by group (rows) and step (columns), with the empty steps too."""
    counts = groups.groupby([groups, times[groups.index].dt.to_period(steps.freqstr)]).size()
    return counts.unstack(fill_value=0).reindex(index=groups.unique(), columns=steps, fill_value=0)
