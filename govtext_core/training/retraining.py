"""Training again on a corpus that has grown or been corrected, without spoiling its test rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from govtext_core.corpus.cleaning import left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, UNUSED, VALIDATION, Splitting
from govtext_core.progress import SILENT, Progress
from govtext_core.training.plan import Plan
from govtext_core.training.run import Run, train

# On the test side, but not scored: it has no label yet, is a repeat, or is close to a row that was learned.
RESERVED = "reserved"


def extended_split(corpus: Corpus, splitting: Splitting, earlier: Sequence[pd.Series]) -> pd.Series:
    """Rows keep the parts that they had in the earlier splits, and new groups are shared out by lot."""
    labelled, usable, original = corpus.labels != "", left_out(corpus) == "", ~corpus.is_copy
    learned = _with_near_duplicates(corpus, _were(corpus, earlier, TRAIN, VALIDATION))
    # A new row can join a learned group to a tested one. Then the test side takes all of it.
    test_side = _with_near_duplicates(corpus, _were(corpus, earlier, TEST, RESERVED))
    trained = _with_near_duplicates(corpus, _were(corpus, earlier, TRAIN))

    lot = _lots(corpus, splitting.seed)
    # A new class keeps a group to learn from, however small it is.
    candidates = usable & original & ~test_side
    keepers = (lot + trained)[candidates].groupby(corpus.labels[candidates]).idxmax()
    trained |= corpus.groups.isin(corpus.groups[keepers])

    new = ~(learned | trained | test_side)
    test_side |= new & (lot < splitting.test_size)
    validating = lot < splitting.test_size + splitting.validation_size * (1 - splitting.test_size)
    trained |= new & ~validating & (corpus.groups >= 0)
    rules = {
        TEST: original & labelled & (_were(corpus, earlier, TEST) | (test_side & usable & ~learned)),
        RESERVED: test_side,
        TRAIN: usable & trained,
        VALIDATION: usable & original,
    }
    return pd.Series(np.select(list(rules.values()), list(rules), UNUSED), corpus.table.index, dtype="str")


def train_on(corpus: Corpus, plan: Plan, parts: pd.Series, progress: Progress = SILENT) -> Run:
    """Does what `train` does, for parts that have reserved rows."""
    # An unlabelled row of the validation part is neither scored nor offered to the word vectors.
    hidden = np.where(corpus.labels == "", VALIDATION, UNUSED)
    return replace(train(corpus, plan, progress, parts.mask(parts == RESERVED, hidden)), parts=parts)


def unseen_test_rows(corpus: Corpus, splits: Sequence[pd.Series]) -> pd.Index:
    """Returns the test rows of these splits whose group no model has learned from."""
    learned = _with_near_duplicates(corpus, _were(corpus, splits, TRAIN, VALIDATION))
    return corpus.table.index[_were(corpus, splits, TEST) & ~learned]


def _were(corpus: Corpus, splits: Sequence[pd.Series], *parts: str) -> pd.Series:
    found = pd.Series(False, corpus.table.index)
    for split in splits:
        found |= split.isin(parts).reindex(found.index, fill_value=False)
    return found


def _with_near_duplicates(corpus: Corpus, chosen: pd.Series) -> pd.Series:
    return chosen | corpus.groups.isin(corpus.groups[chosen & (corpus.groups >= 0)])


def _lots(corpus: Corpus, seed: int) -> pd.Series:
    """Draws from 0 to 1 by the text of each group's first row, so any batch gives its fair share."""
    first = corpus.digests.groupby(corpus.groups).transform("first").to_numpy()
    # Not the order that `split` takes rows in, or the rows that it passed over would all draw high.
    mixed = pd.util.hash_array(pd.util.hash_array(first) ^ np.uint64(seed % 2**64))
    return pd.Series(mixed / 2**64, corpus.table.index)
