"""Messages by length, time and label. Each row gets a band, so that a bar leads to its rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_
from govtext_core.tables.cells import as_labels, as_times

_LENGTHS = (0, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 5000)
_DAYS = (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 60, 90, 180)
_MOST_PERIODS = 60
# Each period's code in pandas, its days, its caption, and how one is named.
_PERIODS = (
    ("D", 1, N_("Messages a day"), "%Y-%m-%d"),
    ("W", 7, N_("Messages a week"), "%Y-%m-%d"),
    ("M", 30, N_("Messages a month"), "%Y-%m"),
    ("Y", 365, N_("Messages a year"), "%Y"),
)


def lengths(corpus: Corpus) -> pd.Series:
    """Count the characters of each message, title and body together."""
    return corpus.messages["title"].str.len() + corpus.messages["body"].str.len()


def length_bands(characters: pd.Series) -> pd.Series:
    return _bands(characters, _LENGTHS)


def day_bands(days: pd.Series) -> pd.Series:
    return _bands(days, _DAYS)


def _bands(values: pd.Series, edges: tuple[int, ...]) -> pd.Series:
    """Put each value in a band, which leaves out its upper edge. Bands above the largest are dropped."""
    names = [f"{low}–{high}" for low, high in pairwise(edges)] + [f"≥{edges[-1]}"]
    codes = np.searchsorted(edges, values.fillna(-1), side="right") - 1
    return pd.Series(pd.Categorical.from_codes(codes, names[: codes.max(initial=0) + 1]), values.index)


def periods(times: pd.Series) -> tuple[pd.Series, str]:
    """Return each row's day, week, month or year, whichever suits the span, and a caption for that."""
    # A few mistyped years must not turn months of messages into one bar.
    early, late = times.quantile([0.005, 0.995], interpolation="nearest")
    code, _days, caption, form = next(
        (period for period in _PERIODS if (late - early).days <= period[1] * _MOST_PERIODS), _PERIODS[-1]
    )
    starts = times.dt.to_period(code).dt.start_time
    quiet_too = pd.period_range(early, late, freq=code).start_time
    axis = quiet_too.union(pd.DatetimeIndex(starts.dropna().unique()))
    named = pd.Categorical.from_codes(axis.get_indexer(starts), axis.strftime(form))
    return pd.Series(named, times.index), caption


def labels_in(corpus: Corpus, column: str) -> pd.Series:
    """Return the classes in any column. Those of the label column are as the analyst has edited them."""
    return corpus.labels if column == corpus.roles.label else as_labels(corpus.text(column))


def cross_table(down: pd.Series, across: pd.Series) -> pd.DataFrame:
    """Count the messages that have both labels, the commonest classes first."""
    both = pd.DataFrame({"down": down, "across": across})[(down != "") & (across != "")]
    counts = both.value_counts().unstack(fill_value=0)
    return counts.loc[both["down"].value_counts().index, both["across"].value_counts().index]


@dataclass(frozen=True, eq=False)
class Replies:
    days: pd.Series  # from each message to its reply; missing where either time is, or they are reversed
    reversed: pd.Index  # rows whose reply is dated before the message

    @classmethod
    def of(cls, corpus: Corpus, column: str) -> "Replies":
        replied = as_times(corpus.table[column], corpus.roles.day_first)
        days = (replied - corpus.times) / pd.Timedelta(days=1)
        # A reply with a date and no hour, on the day of the message, did not come before it.
        days = days.mask((days < 0) & (replied == corpus.times.dt.normalize()), 0)
        return cls(days.where(days >= 0), days.index[days < 0])

    def by(self, labels: pd.Series) -> pd.DataFrame:
        """Give each class its `messages`, `replies`, `median` days, and the days that `most` (90%) take."""
        days = self.days[labels != ""].groupby(labels[labels != ""])
        figures = {
            "messages": days.size(),
            "replies": days.count(),
            "median": days.median(),
            "most": days.quantile(0.9),
        }
        return pd.DataFrame(figures).sort_values("median", ascending=False)
