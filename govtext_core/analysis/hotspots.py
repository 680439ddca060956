"""Groups of messages about one matter, and their names. No labels are needed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.analysis.clustering import cluster, mean_vectors, products
from govtext_core.analysis.phrase_vectors import Phrases, phrases_in, texts_of
from govtext_core.corpus.corpus import Corpus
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
    phrases = Phrases.of(corpus, progress.part(0, 0.6))
    vectors = phrases.vectors
    groups = cluster(vectors, _STRICTNESS[grain] * _threshold(vectors), progress.part(0.6, 0.8))
    centres = mean_vectors(vectors, groups)
    typicality = products(vectors, centres, np.array([np.arange(len(groups)), groups]))
    members = pd.DataFrame({"group": groups, "typicality": typicality}, phrases.rows)
    members = members[np.bincount(groups)[groups] >= FEWEST]
    members = members.sort_values(["group", "typicality"], ascending=[True, False])
    terms = _terms(corpus, phrases, centres, members["group"], progress.part(0.8, 1))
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
    """The phrases that weigh most in each group's mean vector, and that many of its messages hold."""
    namers = groups.groupby(groups).head(_NAMERS)
    readings = zip(texts_of(corpus, namers.index), phrases_in(corpus, namers.index), strict=True)
    names: dict[int, str] = {}
    for group, size in (sizes := namers.value_counts().sort_index()).items():
        progress(N_("Naming the groups"), len(names) / len(sizes))
        texts, held = zip(*islice(readings, size), strict=True)
        counts = Counter(phrase for message in held for phrase in dict.fromkeys(message))
        shared = [phrase for phrase, count in counts.items() if count > 1]
        centre = centres[[group]]
        weight_of = dict(zip(centre.indices, centre.data, strict=True))
        weights = {
            phrase: counts[phrase] * weight_of.get(column, 0)
            for phrase, column in zip(shared, phrases.columns(shared), strict=True)
        }
        ranked = [phrase for phrase, _ in Counter(weights).most_common(3 * _TERMS)]
        names[group] = as_name(corpus, _joined_up(ranked, texts)[:_TERMS])
    return pd.Series(names, dtype="str")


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
    if right in left:
        return [left]
    wholes = [left + right[size:] for size in range(2, len(right)) if left.endswith(right[:size])]
    return [whole for whole in wholes if len(whole.encode()) <= _LONGEST]
