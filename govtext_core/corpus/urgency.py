"""Messages that tell of danger to life, safety or supply, found by a list of words."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache

import pandas as pd

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.corpus.curating import edited_list, word_list
from govtext_core.paths import ASSETS
from govtext_core.tables.cells import unaccented
from govtext_core.text.language import Language
from govtext_core.text.normalising import normalise
from govtext_core.text.segmenting import any_of

URGENT_WORDS = "urgent_words"  # the column of `Router.route`
SEPARATOR = ", "  # an entry may hold blanks, but no comma


@cache
def default_words(language: Language) -> tuple[str, ...]:
    return word_list(tomllib.loads((ASSETS / "wordlists/urgent.toml").read_text("utf-8"))[language])


def listed_words(edited: tuple[str, ...] | None, language: Language) -> tuple[str, ...]:
    """Return the list that is in force: the language's own, until someone has edited it."""
    return default_words(language) if edited is None else edited


def with_urgent_words(
    curation: Curation, language: Language, seen: Iterable[str], wanted: Iterable[str]
) -> Curation:
    """Change the list as someone did who saw `seen` and left `wanted`."""
    words = edited_list(listed_words(curation.urgent_words, language), seen, wanted)
    is_default = set(words) == set(default_words(language))
    return curation.model_copy(update={"urgent_words": None if is_default else words})


def words_found(messages: pd.DataFrame, edited: tuple[str, ...] | None, language: Language) -> pd.Series:
    """Return the entries of the list that each message holds, or "" for a message that is not urgent."""
    entries, pattern = _search_for(listed_words(edited, language), language)
    found = [""] * len(messages)
    if pattern:
        parts = zip(messages["title"].tolist(), messages["body"].tolist(), strict=True)
        texts = normalise([f"{title} | {body}" for title, body in parts])
        # Arrow reads every text in one pass, but cannot tell which words it met or where words end.
        candidates = pd.Series(texts, dtype="str").str.contains("|".join(map(re.escape, entries)))
        for at in candidates.index[candidates]:
            found[at] = SEPARATOR.join(dict.fromkeys(entries[word] for word in pattern.findall(texts[at])))
    return pd.Series(found, messages.index, dtype="str")


def words_found_in(corpus: Corpus) -> pd.Series:
    """Like `words_found`, for a whole corpus with its own list. It is searched once."""
    edited = corpus.curation.urgent_words
    if len(corpus.derived.get(key := (URGENT_WORDS, edited), ())) != len(corpus):
        corpus.derived[key] = words_found(corpus.messages, edited, corpus.language)
    return corpus.derived[key]


def urgent_first(found: pd.Series) -> pd.Index:
    """Return the rows with the urgent ones first. Both kinds keep their order."""
    return (found == "").sort_values(kind="stable").index


@lru_cache(maxsize=8)
def _search_for(words: tuple[str, ...], language: Language) -> tuple[dict[str, str], re.Pattern[str] | None]:
    """Return the entries by each way in which they may be typed, and a pattern that finds those."""
    entries = {
        spelling: word
        for word, normalised in zip(words, normalise(words), strict=True)
        for spelling in (normalised.strip(), unaccented(normalised).strip())
        if spelling
    }
    return entries, any_of(entries, language)
