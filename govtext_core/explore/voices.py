"""Which messages follow up an earlier one, and which come from one writer. Nobody is ever listed."""

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.duplicates import linked_groups
from govtext_core.corpus.follow_ups import quoted_numbers
from govtext_core.explore.heat import writers

_TITLE = "《([^《》]{8,})》"


def quoted_orders(corpus: Corpus) -> pd.Series:
    """Return the order numbers that each row quotes: any shaped like the file's own, in it or not."""
    ids, numbers = corpus.text(corpus.roles.id), quoted_numbers(corpus.messages)
    numbers.index = corpus.table.index[numbers.index]
    numbers = numbers[numbers != ids[numbers.index]]
    return numbers[_shapes(numbers).isin(_shapes(ids))]


def thread_keys(corpus: Corpus) -> list[pd.Series]:
    """Return what ties a follow-up to its order: a number, or a title in book-title marks."""
    titles = corpus.messages["title"]
    quoted = (titles + corpus.messages["body"]).str.findall(_TITLE).explode().dropna().astype("str")
    # A title that several orders have does not say which of them is meant.
    quoted = quoted[quoted.isin(titles.drop_duplicates(keep=False))]
    return [pd.concat([corpus.ids, quoted_orders(corpus)]), pd.concat([titles[titles.isin(quoted)], quoted])]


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
    return pd.Series(
        linked_groups(np.array([np.concatenate(places), np.concatenate(firsts)]), len(rows)), rows
    )


def _shapes(numbers: pd.Series) -> pd.Series:
    return numbers.str[:2] + numbers.str[2:].str.replace(r"\d", "0", regex=True)
