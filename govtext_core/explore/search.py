"""Find messages by their words, number and time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from govtext_core.corpus.corpus import Corpus
from govtext_core.text.normalising import normalise

_EDGE = r"[^\pL\pN]"  # RE2's \b knows no accents
_SHORTEST_ENDING = 5


@cache
def _spellings() -> dict[str, str]:
    """Map each normalised character to all that become it, which spares a normalised copy of the corpus."""
    characters = "".join(map(chr, (*range(0xD800), *range(0xE000, 0x10000))))
    spellings: dict[str, str] = defaultdict(str)
    for character, normal in zip(characters, normalise([characters])[0], strict=True):
        spellings[normal] += character
    return dict(spellings)


def holding(corpus: Corpus, rows: pd.Index, phrase: str, whole_words: bool = False) -> pd.Index:
    """Find the rows whose title or body has the phrase, in any case, width or Traditional form."""
    pattern = _pattern(phrase)
    if whole_words and corpus.language != "zh":
        pattern = f"(^|{_EDGE}){pattern}($|{_EDGE})"
    in_title, in_body = (_matching(corpus.messages[column], rows, pattern) for column in ("title", "body"))
    return rows[in_title | in_body]


def numbered_as(corpus: Corpus, rows: pd.Index, number: str) -> pd.Index:
    """Find the rows whose own number is this, or ends with it: people quote the end of a long one."""
    start = "" if len(number) >= _SHORTEST_ENDING else "^"
    return rows[_matching(corpus.text(corpus.roles.id), rows, f"{start}{_pattern(number)}$")]


def _pattern(phrase: str) -> str:
    return "".join(f"[{re.escape(_spellings().get(one, one))}]" for one in normalise([phrase])[0])


def _matching(texts: pd.Series, rows: pd.Index, pattern: str) -> np.ndarray:
    cells = pa.array(texts if rows.equals(texts.index) else texts.loc[rows])
    return np.asarray(pc.match_substring_regex(cells, pattern), dtype=bool)


def search(corpus: Corpus, rows: pd.Index, query: str, days: Sequence[date] = ()) -> pd.Index:
    """Find the rows with every word or "quoted phrase" of the query, and with none that has a minus.

    A word may also be the message's own number. `days` holds the first day, and perhaps the last.
    """
    if days:
        rows = rows[corpus.times.loc[rows] >= pd.Timestamp(days[0])]
    if len(days) > 1:
        rows = rows[corpus.times.loc[rows] < pd.Timestamp(days[1] + timedelta(days=1))]
    for minus, quoted, word in re.findall(r'(-?)(?:["“]([^"”]+)["”]|(\S+))', query):
        phrase = quoted or word
        found = rows.isin(holding(corpus, rows, phrase).append(numbered_as(corpus, rows, phrase)))
        rows = rows[~found if minus else found]
    return rows
