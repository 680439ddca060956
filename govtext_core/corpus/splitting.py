"""Train, validation and test rows. A group of near-duplicates is never divided."""

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from govtext_core.corpus.cleaning import left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress

TRAIN, VALIDATION, TEST, UNUSED = N_("train"), N_("validation"), N_("test"), N_("unused")


class Splitting(BaseModel, frozen=True):
    test_size: float = Field(0.2, ge=0, le=0.9)
    validation_size: float = Field(0.1, ge=0, le=0.5)  # of the rows that are not test rows
    by_time: bool = False  # test on the latest messages
    seed: int = 0


def split(corpus: Corpus, splitting: Splitting, progress: Progress = SILENT) -> pd.Series:
    """The part of each row. It depends on the messages and the seed, not on the order of the rows."""
    corpus.find_groups(progress)
    kept = left_out(corpus) == ""
    rows = pd.DataFrame({"label": corpus.labels, "group": corpus.groups, "rank": _ranks(corpus, splitting)})
    rows = rows[kept & ~corpus.is_copy].sort_values(["rank", "label"])
    groups = rows.groupby("group", sort=False)["label"].agg(label="first", size="size")
    if splitting.by_time:
        groups["label"] = ""
    # Every class keeps a group to learn from, however small it is.
    reserved = groups.index.isin(rows.drop_duplicates("label", keep="last")["group"])
    test = _take(groups, splitting.test_size, ~reserved)
    validation = _take(groups, splitting.validation_size * (1 - splitting.test_size), ~reserved & ~test)
    part_of_group = pd.Series(np.select([test, validation], [TEST, VALIDATION], TRAIN), groups.index)
    parts = corpus.groups.map(part_of_group).astype("str")
    return parts.where(kept & (~corpus.is_copy | (parts == TRAIN)), UNUSED)


def folds(labels: np.ndarray, groups: np.ndarray, count: int, seed: int) -> np.ndarray:
    """A fold for each row: the groups of each class are dealt out in turn."""
    _, first_rows, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(first_rows))
    order = order[np.argsort(labels[first_rows[order]], kind="stable")]
    return (np.argsort(order) % count)[group_of_row]


def periods(times: pd.Series, groups: np.ndarray, count: int) -> np.ndarray:
    """Returns a fold for each row: stretches of time with about as many rows each, the latest first."""
    latest = times.groupby(groups).transform("max").rank(ascending=False, na_option="bottom").to_numpy()
    ranks = pd.Series(np.lexsort((groups, latest)).argsort()).groupby(groups).transform("min").to_numpy()
    return ranks * count // len(ranks)


def _ranks(corpus: Corpus, splitting: Splitting) -> np.ndarray:
    """Rows of low rank are held out first."""
    if not splitting.by_time:
        return pd.util.hash_array(corpus.digests.to_numpy() ^ pd.util.hash_array(np.array([splitting.seed])))
    if corpus.times.isna().all():
        raise UserError("A split by time needs a time column.")
    return corpus.times.rank(ascending=False, na_option="bottom").to_numpy()


def _take(groups: pd.DataFrame, share: float, free: np.ndarray) -> np.ndarray:
    """The first free groups of each class that come nearest to its share of rows."""
    quota = share * groups.groupby("label")["size"].transform("sum")
    free = free & (groups["size"] < 2 * quota)
    taken = (groups["size"] * free).groupby(groups["label"]).cumsum()
    return (free & (taken - groups["size"] / 2 < quota)).to_numpy()
