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
_WRITERS = re.compile(
    r"(留言|投诉|来电|来信|反映|诉求|发帖)(人|者|用户|网友)(姓名)?|(用户|网友|作者)(名|id|编号|账号|昵称)?"
    r"|(user|author|usuario|autor) ?(name|id)?"
)
_RECENT_DAYS = 30


def _column(corpus: Corpus, header: re.Pattern[str]) -> pd.Series | None:
    names = corpus.table.columns.tolist()
    for name, normalised in zip(names, normalise(names), strict=True):
        if header.fullmatch(normalised.partition("(")[0].replace("_", " ").strip()):
            return corpus.text(name)
    return None


def likes(corpus: Corpus, rows: pd.Index) -> pd.Series | None:
    """From the column that is headed so, if there is one. A cell that holds no count gives 0."""
    if (cells := _column(corpus, _LIKES)) is None:
        return None
    counts = pd.to_numeric(cells[rows].str.replace(",", ""), errors="coerce").astype(float)
    return counts.where(counts.between(0, 1e12), 0).astype(int)


def writers(corpus: Corpus, rows: pd.Index) -> pd.Series | None:
    """A number for each message's writer. A blank, or a name as common as "anonymous", is a new one."""
    if (names := _column(corpus, _WRITERS)) is None:
        return None
    numbers = pd.factorize(names)[0]
    unknown = (names == "") | (np.bincount(numbers)[numbers] > max(0.05 * len(names), 20))
    return pd.Series(np.where(unknown, -1 - np.arange(len(names)), numbers), names.index)[rows]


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


def rank(corpus: Corpus, groups: pd.Series, period: Period | None) -> pd.DataFrame:
    """By group, the hottest first: `heat` and `messages`, and what the corpus has of the other figures.

    Heat is the writers (or else the messages), plus the growth if there is any, plus the square root of the
    likes: neither one tireless writer nor one popular message should outweigh dozens of people who wrote.
    """
    table = pd.DataFrame({"messages": groups.value_counts().sort_index()})
    if (wrote := writers(corpus, groups.index)) is not None:
        table["writers"] = wrote.groupby(groups).nunique()
    table["heat"] = table.get("writers", table["messages"])
    if period:
        times, recent = corpus.times[groups.index], period.recent()
        growth = recent.holds(times).astype(int) - recent.before().holds(times)
        table["growth"] = growth.groupby(groups).sum()
        table["heat"] += table["growth"].clip(lower=0)
    if (liked := likes(corpus, groups.index)) is not None:
        table["likes"] = liked.groupby(groups).sum()
        table["heat"] += np.sqrt(table["likes"]).round().astype(int)
    return table.sort_values("heat", ascending=False, kind="stable")
