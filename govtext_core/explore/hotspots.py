"""Groups of messages about one matter, and their names. No labels are needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.clustering import cluster, mean_vectors, products
from govtext_core.explore.phrase_vectors import BATCH, Phrases, Reading
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress

Grain = Literal["broad", "usual", "narrow"]
FEWEST = 3  # messages in a group
_STRICTNESS: dict[Grain, float] = {"broad": 0.7, "usual": 1, "narrow": 1.5}
_SIMILARITY = 0.1  # about ten times that of two unrelated messages
_NAMERS = 12  # the most typical messages of a group, whose phrases name it
_TITLE = 80  # characters
_TERMS = 4
_LONGEST = 30  # bytes in a term: ten Chinese characters, or a few English words


@dataclass(frozen=True)
class Groups:
    members: pd.DataFrame  # by corpus row: `group` and `typicality`, each group's most typical first
    names: pd.DataFrame  # by group: `terms`, and the `title` of its most typical message

    def rows(self, group: int) -> pd.Index:
        return self.members.index[self.members["group"] == group]

    def named(self) -> pd.Series:
        """The terms of each member's group, or its title if it has none."""
        terms = self.names["terms"]
        return self.members["group"].map(terms.where(terms != "", self.names["title"]))

    def within(self, rows: pd.Index, fewest: int = 1) -> Self:
        """The groups that have enough of these rows, with those rows alone."""
        members = self.members[self.members.index.isin(rows)]
        return replace(self, members=members[members.groupby("group")["group"].transform("size") >= fewest])

    def save(self, folder: Path) -> None:
        self.members.to_parquet(folder / "members.parquet")
        self.names.to_parquet(folder / "names.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(pd.read_parquet(folder / "members.parquet"), pd.read_parquet(folder / "names.parquet"))


def find_hot_spots(corpus: Corpus, grain: Grain = "usual", progress: Progress = SILENT) -> Groups:
    phrases = Phrases.of(corpus, progress.part(0, 0.4))
    vectors = phrases.vectors
    groups = cluster(vectors, _STRICTNESS[grain] * _threshold(vectors), progress.part(0.4, 0.7))
    centres = mean_vectors(vectors, groups)
    typicality = products(vectors, centres, np.array([np.arange(len(groups)), groups]))
    members = pd.DataFrame({"group": groups, "typicality": typicality}, phrases.rows)
    members = members[np.bincount(groups)[groups] >= FEWEST]
    members = members.sort_values(["group", "typicality"], ascending=[True, False])
    centres.sort_indices()  # so that a cell is found by bisection
    terms = _terms(corpus, phrases, centres, members["group"], progress.part(0.7, 1))
    return Groups(members, pd.DataFrame({"terms": terms, "title": typical_titles(corpus, members["group"])}))


def typical_titles(corpus: Corpus, groups: pd.Series) -> pd.Series:
    """By group: the title of its first row, or else the start of that row's body."""
    firsts = groups.drop_duplicates()
    messages = corpus.messages[["title", "body"]].loc[firsts.index].set_axis(firsts.to_numpy())
    texts = messages["title"].where(messages["title"] != "", messages["body"])
    lines = texts.str[:_TITLE].str.replace(r"\s+", " ", regex=True)
    return lines.where(texts.str.len() <= _TITLE, lines + "…")


def _threshold(vectors: csr_array) -> float:
    """Messages of a few words would reach the usual similarity by sharing just one."""
    lengths = np.diff(vectors.indptr)
    return max(_SIMILARITY, 1 / max(np.median(lengths[lengths > 0]), 2)) if vectors.nnz else _SIMILARITY


def _terms(
    corpus: Corpus, phrases: Phrases, centres: csr_array, groups: pd.Series, progress: Progress
) -> pd.Series:
    namers = groups.groupby(groups).head(_NAMERS)
    batches = np.searchsorted(namers, namers) // BATCH  # by a group's first row, so that none is divided
    names: dict[int, str] = {}
    for batch, some in namers.groupby(batches):
        progress(N_("Naming the groups"), batch * BATCH / len(namers))
        reading = Reading.of(corpus, some.index)
        ranked = _weightiest(reading, some.to_numpy(), phrases, centres)
        for group, places in some.groupby(some).indices.items():
            texts = [reading.texts[at] for at in places]
            names[group] = as_name(corpus, _joined_up(ranked.get(group, []), texts)[:_TERMS])
    return pd.Series(names, dtype="str")


def _weightiest(
    reading: Reading, groups: np.ndarray, phrases: Phrases, centres: csr_array
) -> dict[int, list[str]]:
    """By group: the phrases that weigh most in its mean vector, and that many of the messages read hold."""
    uses = pd.DataFrame(
        {"group": groups[reading.messages], "message": reading.messages, "hash": reading.hashes}
    )
    uses = uses.drop_duplicates(["message", "hash"]).sort_values("message", kind="stable")
    uses["holders"] = uses.groupby(["group", "hash"], sort=False)["message"].transform("size")
    if (uses := uses[uses["holders"] > 1].drop_duplicates(["group", "hash"])).empty:
        return {}
    weights = centres[uses["group"].to_numpy(), np.searchsorted(phrases.hashes, uses["hash"])]
    uses = uses.iloc[np.argsort(-weights * uses["holders"].to_numpy(), kind="stable")]
    best = uses.groupby("group").head(3 * _TERMS)
    found = np.array(reading.phrases(best.index.to_numpy()), dtype=object)
    return {group: found[places].tolist() for group, places in best.groupby("group").indices.items()}


def as_name(corpus: Corpus, terms: Iterable[str]) -> str:
    """Terms are in lower case, but the letters in Chinese text (KTV, A区) are nearly always capitals."""
    name = " · ".join(terms)
    return name.upper() if corpus.language == "zh" else name


def _joined_up(ranked: list[str], texts: Sequence[str]) -> list[str]:
    """Phrases that overlap become the longer phrase that the texts hold, in the better one's place."""
    for first, second in combinations(ranked, 2):
        for whole in (*_overlaps(first, second), *_overlaps(second, first)):
            if whole in (first, second) or sum(whole in text for text in texts) >= max(2, len(texts) / 3):
                rest = (whole if phrase == first else phrase for phrase in ranked if phrase != second)
                return _joined_up(list(dict.fromkeys(rest)), texts)
    return ranked


def _overlaps(left: str, right: str) -> list[str]:
    if right[:2] not in left:
        return []
    if right in left:
        return [left]
    wholes = [left + right[size:] for size in range(2, len(right)) if left.endswith(right[:size])]
    return [whole for whole in wholes if len(whole.encode()) <= _LONGEST]
