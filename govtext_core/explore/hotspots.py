"""Standing matters: groups of messages about one thing, whenever they came. No labels are needed."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.clustering import cluster
from govtext_core.explore.groups import Groups, as_name, describe
from govtext_core.explore.phrase_vectors import Phrases, opening_texts
from govtext_core.explore.place_names import Places
from govtext_core.progress import SILENT, Progress

Grain = Literal["broad", "usual", "narrow"]
FEWEST = 3  # messages in a group
_STRICTNESS: dict[Grain, float] = {"broad": 0.7, "usual": 1, "narrow": 1.5}
_OWN_PLACE = 0.25  # of the messages that name a place, in a matter that is said to be there
_SIMILARITY = 0.1  # about ten times that of two unrelated messages


def find_matters(corpus: Corpus, grain: Grain = "usual", progress: Progress = SILENT) -> Groups:
    """Group the messages by their wording. A group whose messages mostly share no phrase is no matter."""
    phrases = Phrases.of(corpus.preparation, opening_texts(corpus), progress.part(0, 0.3))
    vectors = phrases.vectors
    found = cluster(vectors, _STRICTNESS[grain] * _threshold(vectors), progress.part(0.3, 0.6))
    large = np.bincount(found)[found] >= FEWEST
    groups = pd.Series(pd.factorize(found[large])[0], phrases.rows[large])
    members, terms = describe(corpus, phrases, groups, progress.part(0.6, 0.8))
    places = Places.of(corpus, phrases.texts).shared(groups, _OWN_PLACE)
    names = pd.DataFrame({"title": terms, "place": places.map(lambda place: [place])}, terms.index)
    names = names.map(lambda words: as_name(corpus, words)).astype("str")
    names = names[names["title"] != ""]
    return Groups(members[members["group"].isin(names.index)], names)


def _threshold(vectors: csr_array) -> float:
    """Messages of a few words would reach the usual similarity by sharing just one."""
    lengths = np.diff(vectors.indptr)
    return max(_SIMILARITY, 1 / max(np.median(lengths[lengths > 0]), 2)) if vectors.nnz else _SIMILARITY
