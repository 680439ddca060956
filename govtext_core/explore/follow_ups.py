"""Which messages follow up an earlier one, and which come from one writer. Nobody is ever listed."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.heat import writers

_NUMBER = r"[A-Za-z]{0,6}-?\d[\d-]{5,}\d"
_SHORTEST = 8  # characters in a quoted number: a shorter one could be an amount
_TITLE = "《([^《》]{8,})》"


def quoted_numbers(corpus: Corpus) -> pd.Series:
    """Return the order numbers that each row quotes: any shaped like the file's own, in it or not."""
    ids = corpus.text(corpus.roles.id)
    numbers = corpus.messages["body"].str.findall(_NUMBER).explode().dropna().astype("str")
    numbers = numbers[(numbers.str.len() >= _SHORTEST) & (numbers != ids[numbers.index])]
    return numbers[_shapes(numbers).isin(_shapes(ids))]


def thread_keys(corpus: Corpus) -> list[pd.Series]:
    """Return what ties a follow-up to its order: a number, or a title in book-title marks."""
    titles = corpus.messages["title"]
    quoted = (titles + corpus.messages["body"]).str.findall(_TITLE).explode().dropna().astype("str")
    # A title that several orders have does not say which of them is meant.
    quoted = quoted[quoted.isin(titles.drop_duplicates(keep=False))]
    return [pd.concat([corpus.ids, quoted_numbers(corpus)]), pd.concat([titles[titles.isin(quoted)], quoted])]


def voices(corpus: Corpus) -> pd.Series:
    """Number the rows so that an order and its follow-ups, or one writer's messages, count once."""
    wrote = writers(corpus, corpus.table.index)
    return linked(corpus.table.index, [*thread_keys(corpus), *([] if wrote is None else [wrote])])


def linked(rows: pd.Index, keys: list[pd.Series]) -> pd.Series:
    """Number the rows so that those that share a key of any one series, even through others, are alike."""
    places = [pd.Series(rows.get_indexer(key.index)) for key in keys]
    firsts = [
        place.groupby(key.to_numpy()).transform("first") for place, key in zip(places, keys, strict=True)
    ]
    ends = np.concatenate(places), np.concatenate(firsts)
    links = coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    return pd.Series(connected_components(links, directed=False)[1], rows)


def _shapes(numbers: pd.Series) -> pd.Series:
    return numbers.str[:2] + numbers.str[2:].str.replace(r"\d", "0", regex=True)
