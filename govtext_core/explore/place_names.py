"""The places that messages name, learned from the messages themselves. There is no gazetteer."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from typing import Self

import pandas as pd
import rjieba

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.word_lists import listed_words
from govtext_core.text.language import Language

_SHORTEST, _LONGEST = 3, 10  # characters in a Chinese name
_FEWEST = 3  # messages that name a place: a rarer one can be no group's
_STANDS_ALONE = 0.2  # of the messages that hold a name, those where it is not just the end of a longer one
_EVERYWHERE, _STRETCHES = 0.35, 9  # a share of the messages, in most of so many stretches of the rows
_PROPER_TAGS = ("nr", "ns", "nt", "nz")
_BOUNDARY_TAGS = ("v", "d", "p", "c", "r", "t", "u", "y")  # jieba's verbs, adverbs, times and function words
_PARTICLE_TAGS = ("p", "c", "u")  # any other lone character may be a piece of a name


@dataclass(frozen=True)
class Places:
    mentions: pd.Series  # by corpus row, which comes once for each place that its text or its columns name
    written: frozenset[str]  # the places that texts name
    without_names: pd.Series  # the texts, with the names blanked

    @classmethod
    def of(cls, corpus: Corpus, texts: pd.Series) -> Self:
        """Find the places in the place columns and in `opening_texts`, which are in the order of time."""
        written = _written(corpus.language, texts)
        blanked = texts.to_dict()
        for row, name in sorted(written.items(), key=lambda mention: -len(mention[1])):
            blanked[row] = blanked[row].replace(name, "  ")
        mentions = pd.concat([written, *(_cells(corpus, name, texts.index) for name in corpus.roles.places)])
        mentions = mentions[~pd.MultiIndex.from_arrays([mentions.index, mentions]).duplicated()]
        mentions = mentions[~mentions.isin(_everywhere(mentions, texts.index))]
        return cls(mentions, frozenset(written), pd.Series(blanked, texts.index, dtype=object))

    def shared(self, groups: pd.Series, own: float = 0) -> pd.Series:
        """Return, by group, the narrowest place that most of its rows name, or "" if there is none.

        The group must hold the share `own` of all the messages that name the place.
        """
        named = self.mentions.to_frame("place").join(groups.rename("group"), how="inner")
        counts = named.value_counts().rename("here").reset_index()
        counts["own"] = counts["here"] / self.mentions.value_counts().loc[counts["place"]].to_numpy()
        sizes = groups.value_counts().loc[counts["group"]].to_numpy()
        counts = counts[(counts["here"] > sizes / 2) & (counts["own"] >= own)]
        # A whole name is better than its end, and one that the messages write is better than a column's.
        lengths = counts["place"].str.len().clip(upper=6).astype(float)
        worth = lengths.where(counts["place"].isin(self.written), 0.1) ** 0.5
        counts["fit"] = counts["here"] * counts["own"] * worth
        best = counts.sort_values(["fit", "place"], ascending=False).drop_duplicates("group")
        return best.set_index("group")["place"].reindex(groups.unique(), fill_value="").astype("str")


def _written(language: Language, texts: pd.Series) -> pd.Series:
    """Learn the names from where they stand alone, and then find them wherever they occur."""
    read = _chinese_names if language == "zh" else _latin_names(language)
    alone = Counter(name for text in texts for name in set(read(text)))
    found = pd.Series(_occurrences(texts, [*alone]), texts.index, dtype=object).explode().dropna()
    kept = [name for name, n in Counter(found).items() if n >= _FEWEST and alone[name] >= _STANDS_ALONE * n]
    return found[found.isin(kept)].astype("str")


def _everywhere(mentions: pd.Series, rows: pd.Index) -> pd.Index:
    """Return the names, such as "all districts", that are common at all times and so mark no place."""
    stretches = rows.get_indexer(mentions.index) * _STRETCHES // max(len(rows), 1)
    counts = mentions.groupby(stretches).value_counts()
    crowded = counts.index[counts > max(_EVERYWHERE * len(rows) / _STRETCHES, _FEWEST)]
    how_often = crowded.get_level_values(1).value_counts()
    return how_often.index[how_often > _STRETCHES / 2]


def _cells(corpus: Corpus, column: str, rows: pd.Index) -> pd.Series:
    """Prepare a place column as the texts are, so that a cell and a name in a text can be one place."""
    cells = corpus.text(column)[rows]
    values = cells.unique().tolist()
    prepared = [" ".join(text.split()) for text in corpus.preparation.texts(values)]
    cells = cells.map(dict(zip(values, prepared, strict=True))).astype("str")
    return cells[cells.str.len() > 1]


def _occurrences(texts: pd.Series, names: list[str]) -> list[list[str]]:
    """List the names that each text holds. One pattern of thousands of names would be far slower."""
    by_start = defaultdict(list)
    for name in names:
        by_start[name[:_SHORTEST]].append(name)

    def held(text: str) -> list[str]:
        starts = by_start.keys() & {text[at : at + _SHORTEST] for at in range(len(text))}
        return sorted(name for start in starts for name in by_start[start] if name in text)

    return [held(text) for text in texts]


@cache
def _latin_names(language: Language) -> Callable[[str], list[str]]:
    endings, beginnings, boundaries = (
        "|".join(listed_words(language, name)) or "(?!)" for name in ("endings", "beginnings", "boundaries")
    )
    word = rf"(?!(?:{boundaries})\b)[^\W\d]+"
    return re.compile(rf"\b(?:{word} (?:{endings})|(?:{beginnings}) (?:del? )?(?:l[ao]s? )?{word})\b").findall


class _Word(Enum):
    PART = auto()  # may be part of a name
    ENDING = auto()
    FOLLOWER = auto()
    VERB = auto()
    BOUNDARY = auto()


def _chinese_names(text: str) -> Iterator[str]:
    """Yield each stretch of words that runs from a boundary, or from another name, to a place's ending.

    A city is too wide to be one place.
    """
    stem = verb = ""
    for word in rjieba.cut(text, False):  # guessing at new words would glue an ending to what follows it
        kind = _kind(word)
        if kind is _Word.PART:
            stem += word if stem or word not in listed_words("zh", "never_first") else ""
            continue
        if kind is _Word.FOLLOWER and len(stem) >= _SHORTEST:
            name = stem
        elif kind is _Word.ENDING or (kind is _Word.FOLLOWER and word in listed_words("zh", "endings")):
            name = (stem or verb * (word in listed_words("zh", "roads"))) + word
        else:
            name = ""
        is_cut_off = len(stem) == 1 and len(word) > 1  # the 班 of 12班幼儿园
        if _SHORTEST <= len(name) <= _LONGEST and not is_cut_off and _is_proper(name) and name[-1] != "市":
            yield name
        # 新村 and 花园 may also begin a name, and 湖 may be in the middle of one.
        is_unfinished = kind is _Word.ENDING and len(name) < _SHORTEST and word[-1] not in "市区县"
        stem, verb = name * is_unfinished, word * (kind is _Word.VERB)


@lru_cache(maxsize=2**18)
def _kind(word: str) -> _Word:
    endings = listed_words("zh", "endings") + listed_words("zh", "roads")
    if word in listed_words("zh", "followers"):
        return _Word.FOLLOWER
    if (
        word in listed_words("zh", "boundaries")
        or word.endswith(listed_words("zh", "never_last"))
        or not word.isalnum()
        or word.isdigit()
    ):
        return _Word.BOUNDARY
    tag = _tag(word)
    # 道路 only seems to end in 路.
    if word in endings or any(word.endswith(end) and (len(end) > 1 or _is_proper(word)) for end in endings):
        return _Word.ENDING
    if len(word) > 1 and tag.startswith(_BOUNDARY_TAGS) and tag != "vn":
        return _Word.VERB if tag.startswith("v") else _Word.BOUNDARY
    return _Word.BOUNDARY if tag.startswith(_PARTICLE_TAGS) else _Word.PART


def _is_proper(name: str) -> bool:
    """Tell whether jieba knows this as a proper name, or not at all. It takes many roads for common nouns."""
    return (len(name) > 2 and name[-1] in "路街") or (tag := _tag(name)) == "" or tag.startswith(_PROPER_TAGS)


def _tag(word: str) -> str:
    """Return the word's part of speech in jieba's dictionary, or "" if it is not there."""
    tagged = rjieba.tag(word, False)
    return tagged[0][1] if len(tagged) == 1 else ""
