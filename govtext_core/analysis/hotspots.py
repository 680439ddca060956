"""Groups of messages about one matter, and their names. No labels are needed."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.analysis.clustering import cluster, mean_vectors, products
from govtext_core.analysis.phrase_vectors import Phrases, phrases_in
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress

Grain = Literal["broad", "usual", "narrow"]
FEWEST = 3  # messages in a group
_STRICTNESS: dict[Grain, float] = {"broad": 0.7, "usual": 1, "narrow": 1.5}
_SIMILARITY = 0.1  # about ten times that of two unrelated messages
_NAMERS = 12  # the most typical messages of a group, whose phrases name it
_TERMS = 5


@dataclass(frozen=True)
class Groups:
    members: pd.DataFrame  # by corpus row: `group` and `typicality`, each group's most typical first
    names: pd.DataFrame  # by group: `terms`, and the `title` of its most typical message

    def rows(self, group: int) -> pd.Index:
        return self.members.index[self.members["group"] == group]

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
    """By group, from rows in which each group's most typical comes first."""
    firsts = groups.drop_duplicates()
    return headlines(corpus, firsts.index).set_axis(firsts.to_numpy())


def headlines(corpus: Corpus, rows: pd.Index, length: int = 60) -> pd.Series:
    """Each message on one line: its title, or else the start of its body."""
    messages = corpus.messages[["title", "body"]].loc[rows]
    texts = messages["title"].where(messages["title"] != "", messages["body"])
    lines = texts.str[:length].str.replace(r"\s+", " ", regex=True)
    return lines.where(texts.str.len() <= length, lines + "…")


def _threshold(vectors: csr_array) -> float:
    """Messages of a few words would reach the usual similarity by sharing just one."""
    lengths = np.diff(vectors.indptr)
    return max(_SIMILARITY, 1 / max(np.median(lengths[lengths > 0]), 2)) if vectors.nnz else _SIMILARITY


def _terms(
    corpus: Corpus, phrases: Phrases, centres: csr_array, groups: pd.Series, progress: Progress
) -> pd.Series:
    """The phrases that weigh most in each group's mean vector."""
    namers = groups.groupby(groups).head(_NAMERS)
    held, names = phrases_in(corpus, namers.index), {}
    for group, size in (sizes := namers.value_counts().sort_index()).items():
        progress(N_("Naming the groups"), len(names) / len(sizes))
        counts = Counter(phrase for message in islice(held, size) for phrase in dict.fromkeys(message))
        shared = [phrase for phrase, count in counts.items() if count > 1]
        weights = centres[[group]][:, phrases.columns(shared)].toarray()[0]
        names[group] = " · ".join(
            _without_overlap([shared[at] for at in np.argsort(-weights, kind="stable")])
        )
    return pd.Series(names, dtype="str")


def _without_overlap(ranked: list[str]) -> list[str]:
    """The best phrases, where one that holds another takes its place."""
    chosen: list[str] = []
    for phrase in ranked[: 3 * _TERMS]:
        if any(phrase in other for other in chosen):
            continue
        place = next((at for at, other in enumerate(chosen) if other in phrase), len(chosen))
        chosen = [*chosen[:place], phrase, *(other for other in chosen[place:] if other not in phrase)]
    return chosen[:_TERMS]
