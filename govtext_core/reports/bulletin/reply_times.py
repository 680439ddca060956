"""How many working days replies took, and which came by the deadline."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import holidays
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.overview import Replies
from govtext_core.explore.periods import Period

_BANDS = (-1, 1, 3, 5, 10, 15, 30)  # each one's last working day
DEADLINE = 5  # working days, unless the user sets another


@dataclass(frozen=True, eq=False)
class ReplyTimes:
    """Working days are counted from the day after the message's, so a reply on the same day takes none."""

    taken: pd.Series  # by row that has a reply
    waited: pd.Series  # by row that has none, until `as_of`
    reversed: int  # replies that are dated before their message
    as_of: pd.Timestamp  # the file's latest day

    @classmethod
    def of(cls, corpus: Corpus, column: str, rows: pd.Index) -> Self | None:
        """Return None if none of these rows has a time."""
        replies, sent = Replies.of(corpus, column), corpus.times
        replied = sent + pd.to_timedelta(replies.days, "D").dt.round("s")
        known = Period.of(pd.concat([sent, replied], ignore_index=True))
        if known is None or (usable := sent[rows].dropna().index.difference(replies.reversed)).empty:
            return None
        days = working_days(sent[usable], replied[usable].fillna(known.last), keeps_chinese_holidays(corpus))
        has_reply = replied[usable].notna()
        return cls(days[has_reply], days[~has_reply], int(rows.isin(replies.reversed).sum()), known.last)

    def on_time(self, deadline: int) -> pd.Series:
        """Judge each row that has a reply or is overdue. One that still has time is left out."""
        return pd.concat([self.taken, self.waited[self.waited > deadline]]) <= deadline

    def by(self, units: pd.Series, deadline: int) -> pd.DataFrame:
        """Give each unit its messages that were `due`, those `late`, its `rate` and its `median` days."""
        on_time, units = self.on_time(deadline), units[units != ""]
        judged = on_time.groupby(units.reindex(on_time.index))
        table = pd.DataFrame(
            {"due": judged.size(), "late": judged.size() - judged.sum(), "rate": judged.mean()}
        )
        table["median"] = self.taken.groupby(units.reindex(self.taken.index)).median().reindex(table.index)
        return table.sort_values(["late", "due"], ascending=False, kind="stable")

    def bands(self) -> pd.Series:
        """Count the replies by how long they took."""
        names = [f"{low + 1}–{high}" for low, high in pairwise(_BANDS)] + [f">{_BANDS[-1]}"]
        return pd.cut(self.taken, [*_BANDS, math.inf], labels=names).value_counts(sort=False)


def keeps_chinese_holidays(corpus: Corpus) -> bool:
    return corpus.language == "zh"


def working_days(first: pd.Series, last: pd.Series, chinese: bool) -> pd.Series:
    """Count the working days after each `first`, up to and including its `last`."""
    ends = pd.concat([first, last]).dt.normalize()
    days = pd.date_range(ends.min(), ends.max())
    working = days.day_of_week < 5
    if chinese:
        calendar = holidays.country_holidays("CN", years=ends.dt.year.unique().tolist())
        off, made_up = (pd.DatetimeIndex([*dates]) for dates in (calendar, calendar.weekend_workdays))
        working = (working & ~days.isin(off)) | days.isin(made_up)
    so_far = pd.Series(working.cumsum(), days)
    return last.dt.normalize().map(so_far) - first.dt.normalize().map(so_far)
