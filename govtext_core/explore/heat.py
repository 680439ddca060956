"""How hot a group of messages is: its size, its recent growth and its likes."""

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.periods import Period
from govtext_core.tables.header_words import column_about


def _column(corpus: Corpus, subject: str) -> pd.Series | None:
    name = column_about(subject, corpus.table.columns)
    return corpus.text(name) if name else None


def likes(corpus: Corpus, rows: pd.Index) -> pd.Series | None:
    """Return the likes from the column headed so, if there is one. A cell with no count gives 0."""
    if (cells := _column(corpus, "likes")) is None:
        return None
    counts = pd.to_numeric(cells[rows].str.replace(",", ""), errors="coerce").astype(float)
    return counts.where(counts.between(0, 1e12), 0).astype(int)


def writers(corpus: Corpus, rows: pd.Index) -> pd.Series | None:
    """Number the messages' writers. A blank, or a name as common as "anonymous", is a new one each time."""
    if (names := _column(corpus, "sender")) is None:
        return None
    numbers = pd.factorize(names)[0]
    unknown = (names == "") | (np.bincount(numbers)[numbers] > max(0.05 * len(names), 20))
    return pd.Series(np.where(unknown, -1 - np.arange(len(names)), numbers), names.index)[rows]


def rank(corpus: Corpus, groups: pd.Series, period: Period | None) -> pd.DataFrame:
    """Return, by group and the hottest first, `heat`, `messages`, and what the corpus has of the others.

    Heat is the writers (or else the messages), plus any growth, plus half the square root of the likes:
    neither one tireless writer nor one popular message should outweigh dozens of people who wrote.
    """
    table = pd.DataFrame({"messages": groups.value_counts().sort_index()})
    if (wrote := writers(corpus, groups.index)) is not None:
        table["writers"] = wrote.groupby(groups).nunique()
    table["heat"] = table.get("writers", table["messages"])
    if period and period.days > 1:
        table["growth"] = _growth(corpus.times[~corpus.is_copy], groups, period.recent())
        table["heat"] += table["growth"].clip(lower=0)
    if (liked := likes(corpus, groups.index)) is not None:
        table["likes"] = liked.groupby(groups).sum()
        table["heat"] += (np.sqrt(table["likes"]) / 2).round().astype(int)
    return table.sort_values("heat", ascending=False, kind="stable")


def _growth(times: pd.Series, groups: pd.Series, recent: Period) -> pd.Series:
    """Count each group's recent messages, less those it would have had at its share of the days before.

    Going by shares, an export that stops short lowers no group's growth.
    """
    now, before = recent.holds(times), recent.before().holds(times)
    expected = before[groups.index] * now.sum() / before.sum() if before.any() else now[groups.index]
    return (now[groups.index].astype(float) - expected).groupby(groups).sum().round().astype(int)
