"""Class names from a file, the log or a model, brought up to date with a corpus's merges and renames.

A class has a name in the file, which never changes, and a name today. What is stored for long goes under
the first, so that it follows every later edit. A model knows the names of the day that it was trained.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import pandas as pd

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.tables.cells import label_key

_key = lru_cache(maxsize=10_000)(label_key)  # a page asks about the same few hundred names many times
_before_renaming: WeakKeyDictionary[Corpus, pd.Series] = WeakKeyDictionary()


def respelled(names: pd.Series, classes: Iterable[str], renamed: Mapping[str, str]) -> pd.Series:
    """Give a file's class names their new name from `renamed`, or else their spelling among `classes`.

    Case, width and spaces make no difference. A name that is in neither stays as it is.
    """
    spellings = {_key(name): name for name in classes}
    spellings |= {_key(old): new for old, new in renamed.items()}
    known = {name: spellings.get(_key(name), name) for name in names.dropna().unique()}
    return names.map(known).astype("str")


def in_todays_names(names: pd.Series, corpus: Corpus) -> pd.Series:
    """Give a file's class names as the corpus has them today. A class that is set aside keeps its name."""
    return respelled(names, corpus.labels.unique(), {old: new for old, new in corpus.renamed.items() if new})


def in_file_names(names: pd.Series, corpus: Corpus, renamed: Mapping[str, str]) -> pd.Series:
    """Turn names from a day when the classes were `renamed` so back into the file's names.

    A merged class stands for several. It becomes the one whose name it bore, or else the largest.
    """
    if not renamed:
        return names
    sizes = labels_before_renaming(corpus).value_counts()
    sources = {renamed[old]: old for old in reversed(sizes.index) if old in renamed}
    return names.replace(
        {new: old for new, old in sources.items() if new and (new in renamed or new not in sizes)}
    )


def labels_before_renaming(corpus: Corpus) -> pd.Series:
    """Return each message's label, with people's corrections, under the file's class names."""
    if corpus not in _before_renaming:
        _before_renaming[corpus] = (replace(corpus, curation=Curation()) if corpus.renamed else corpus).labels
    return _before_renaming[corpus]
