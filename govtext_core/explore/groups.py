"""Groups of messages, and titles that say only what most of a group's messages share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.clustering import mean_vectors, products
from govtext_core.explore.phrase_vectors import BATCH, Phrases, Reading
from govtext_core.explore.word_lists import listed_words
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress
from govtext_core.text.language import Language
from govtext_core.text.redaction import redact
from govtext_core.text.segmenting import any_of

_NAMERS = 12  # the most typical messages of a group, whose phrases are tried for its title
_TERMS = 4
_LONGEST = 30  # bytes in a term: ten Chinese characters, or a few English words
_FAINT = 0.2  # of the weight of a group's best phrase: a lighter one is a word such as "about"
_STOCK = 0.1  # a phrase that this share of all messages hold says little about any group


@dataclass(frozen=True)
class Groups:
    members: pd.DataFrame  # by corpus row: `group` and `typicality`, each group's most typical first
    names: pd.DataFrame  # by group: its `title`, and its `place` or ""

    def rows(self, group: int) -> pd.Index:
        return self.members.index[self.members["group"] == group]

    def named(self) -> pd.Series:
        """Return the title of each member's group."""
        return self.members["group"].map(self.names["title"])

    def within(self, rows: pd.Index, fewest: int = 1) -> Self:
        """Return the groups that have enough of these rows, with those rows alone."""
        members = self.members[self.members.index.isin(rows)]
        return replace(self, members=members[members.groupby("group")["group"].transform("size") >= fewest])

    def save(self, folder: Path) -> None:
        self.members.to_parquet(folder / "members.parquet")
        self.names.to_parquet(folder / "names.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(pd.read_parquet(folder / "members.parquet"), pd.read_parquet(folder / "names.parquet"))


def describe(
    corpus: Corpus, phrases: Phrases, groups: pd.Series, progress: Progress = SILENT
) -> tuple[pd.DataFrame, pd.Series]:
    """Return `Groups.members` for these rows' groups, and by group the terms that most members hold.

    Groups are numbered from 0, and below the number of rows.
    """
    if groups.empty:
        return groups.to_frame("group").assign(typicality=0.0), pd.Series(dtype=object)
    vectors, numbers = phrases.vectors[phrases.rows.get_indexer(groups.index)], groups.to_numpy()
    centres = mean_vectors(vectors, numbers)
    typicality = products(vectors, centres, np.array([np.arange(len(numbers)), numbers]))
    members = groups.to_frame("group").assign(typicality=typicality)
    members = members.sort_values(["group", "typicality"], ascending=[True, False])
    centres.sort_indices()  # so that a cell is found by bisection
    namers = members["group"].groupby(members["group"]).head(_NAMERS)
    batches = np.searchsorted(namers, namers) // BATCH  # by a group's first row, so that none is divided
    texts, terms = phrases.texts[groups.index].groupby(groups).agg(list), {}
    endings = listed_words("zh", "roads") + listed_words("zh", "endings")
    for batch, some in namers.groupby(batches):
        progress(N_("Naming the groups"), batch * BATCH / len(namers))
        reading = Reading.of(corpus.preparation, phrases.texts[some.index].tolist())
        ranked = _weightiest(
            reading, some.to_numpy(), np.bincount(numbers), phrases, centres, corpus.language
        )
        for group in some.unique():
            shared = [phrase for phrase in ranked.get(group, []) if _in_most(phrase, texts[group])]
            # The 路 of 47路公交车 and the 市 of A市地铁 belong to what comes before them.
            shared = [phrase for phrase in shared if not (phrase[0] in endings and phrase[1:] in shared)]
            terms[group] = _adding(_joined_up(shared, texts[group]))[:_TERMS]
    return members, pd.Series(terms, dtype=object)


def as_name(corpus: Corpus, terms: Iterable[str]) -> str:
    """Terms are in lower case, but the letters in Chinese text (KTV, A区) are nearly always capitals."""
    name = " · ".join(filter(None, terms))
    return name.upper() if corpus.language == "zh" else name


def opening_line(corpus: Corpus, row: int, length: int = 80) -> str:
    """Return a message's title, or else the start of its body, with personal details masked."""
    line = " ".join(redact(corpus.messages.at[row, "title"] or corpus.messages.at[row, "body"]).split())
    return line if len(line) <= length else f"{line[:length]}…"


def _weightiest(
    reading: Reading,
    groups: np.ndarray,
    sizes: np.ndarray,
    phrases: Phrases,
    centres: csr_array,
    language: Language,
) -> dict[int, list[str]]:
    """Return, by group, the phrases that weigh most in its mean vector and that several messages hold."""
    uses = pd.DataFrame(
        {"group": groups[reading.messages], "message": reading.messages, "hash": reading.hashes}
    )
    uses = uses.drop_duplicates(["message", "hash"]).sort_values("message", kind="stable")
    uses["holders"] = uses.groupby(["group", "hash"], sort=False)["message"].transform("size")
    if (uses := uses[uses["holders"] > 1].drop_duplicates(["group", "hash"])).empty:
        return {}
    columns = np.searchsorted(phrases.hashes, uses["hash"])
    uses["weight"] = centres[uses["group"].to_numpy(), columns] * uses["holders"].to_numpy()
    uses["phrase"] = pd.Series(reading.phrases(uses.index.to_numpy()), uses.index, dtype=object)
    # A matter may be so large that its own words seem stock.
    is_large = sizes[uses["group"]] > _STOCK / 2 * len(phrases.rows)
    if stock := any_of(uses["phrase"][phrases.is_stock(_STOCK)[columns]], language):
        uses = uses[uses["phrase"].map(stock.search).isna() | is_large]
    uses = uses[uses["weight"] >= _FAINT * uses.groupby("group")["weight"].transform("max")]
    best = uses.sort_values("weight", ascending=False, kind="stable").groupby("group").head(3 * _TERMS)
    return best.groupby("group")["phrase"].agg(list).to_dict()


def _adding(terms: list[str]) -> list[str]:
    """Leave out the terms whose every word, or Chinese character, is in better ones."""
    parts = [set(re.findall(r"[a-zà-ÿ]+|\w", term)) for term in terms]
    return [term for at, term in enumerate(terms) if parts[at].difference(*parts[:at])]


def _in_most(phrase: str, texts: Sequence[str]) -> bool:
    return sum(phrase in text for text in texts) > len(texts) / 2


def _joined_up(ranked: list[str], texts: Sequence[str]) -> list[str]:
    """Join phrases that overlap into the longer phrase that most texts hold, in the better one's place."""
    for first, second in combinations(ranked, 2):
        for whole in (*_overlaps(first, second), *_overlaps(second, first)):
            if whole in (first, second) or _in_most(whole, texts):
                rest = (whole if phrase == first else phrase for phrase in ranked if phrase != second)
                return _joined_up(list(dict.fromkeys(rest)), texts)
    return ranked


def _overlaps(left: str, right: str) -> list[str]:
    if right[0] not in left:
        return []
    if right in left:
        return [left]
    shortest = 2 if right.isascii() else 1  # one Chinese character can be a word
    wholes = [left + right[size:] for size in range(shortest, len(right)) if left.endswith(right[:size])]
    return [whole for whole in wholes if len(whole.encode()) <= _LONGEST]
