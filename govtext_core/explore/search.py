"""Find messages by their words and time."""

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


@cache
def _spellings() -> dict[str, str]:
    """For each normalised character, all that become it. Searching for these spares a copy of the corpus."""
    characters = "".join(map(chr, (*range(0xD800), *range(0xE000, 0x10000))))
    spellings: dict[str, str] = defaultdict(str)
    for character, normal in zip(characters, normalise([characters])[0], strict=True):
        spellings[normal] += character
    return dict(spellings)


def holding(corpus: Corpus, rows: pd.Index, phrase: str, whole_words: bool = False) -> pd.Index:
    """Those of the rows whose title or body has the phrase, in any case, width or Traditional form."""
    pattern = "".join(f"[{re.escape(_spellings().get(one, one))}]" for one in normalise([phrase])[0])
    if whole_words and corpus.language != "zh":
        pattern = f"(^|{_EDGE}){pattern}($|{_EDGE})"
    found = np.zeros(len(rows), dtype=bool)
    for column in ("title", "body"):
        texts = corpus.messages[column]
        cells = pa.array(texts if rows.equals(texts.index) else texts.loc[rows])
        found |= np.asarray(pc.match_substring_regex(cells, pattern), dtype=bool)
    return rows[found]


def search(corpus: Corpus, rows: pd.Index, query: str, days: Sequence[date] = ()) -> pd.Index:
    """Those of the rows with every word or "quoted phrase" of the query, and none that has a minus.

    `days` holds the first day, and perhaps the last.
    """
    if days:
        rows = rows[corpus.times.loc[rows] >= pd.Timestamp(days[0])]
    if len(days) > 1:
        rows = rows[corpus.times.loc[rows] < pd.Timestamp(days[1] + timedelta(days=1))]
    for minus, quoted, word in re.findall(r'(-?)(?:["“]([^"”]+)["”]|(\S+))', query):
        found = holding(corpus, rows, quoted or word)
        rows = rows.difference(found) if minus else found
    return rows
