"""The broad topics of a whole corpus, found without labels by non-negative matrix factorisation."""

import warnings

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.groups import Groups, as_name
from govtext_core.explore.message_vectors import holders
from govtext_core.explore.phrase_vectors import Phrases, opening_texts
from govtext_core.explore.terms import distinctive_terms, some_rows
from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress

_LEARNERS = 20_000  # messages that the topics are learned from
_PHRASES = 5000  # the commonest: a broad topic does not rest on rare ones


def find_topics(corpus: Corpus, count: int, progress: Progress = SILENT) -> Groups:
    """Each message goes to its strongest topic. One that has no phrase of any topic is left out."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    phrases = Phrases.of(corpus.preparation, opening_texts(corpus), progress.part(0, 0.6))
    vectors = phrases.vectors[:, np.argsort(-holders(phrases.vectors), kind="stable")[:_PHRASES]]
    if min(vectors.shape) < 2:
        raise UserError("These messages have too few words in common to find topics.")
    progress(N_("Finding topics"), 0.6)
    model = NMF(min(count, *vectors.shape), init="nndsvda", random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # near enough
        topics = model.fit(vectors[some_rows(pd.RangeIndex(vectors.shape[0]), _LEARNERS)]).components_
    strengths = vectors @ (topics / np.linalg.norm(topics, axis=1, keepdims=True).clip(1e-9)).T
    members = pd.DataFrame({"group": strengths.argmax(1), "typicality": strengths.max(1)}, phrases.rows)
    members = members[members["typicality"] > 0].sort_values(["group", "typicality"], ascending=[True, False])
    progress(N_("Naming the groups"), 0.8)
    terms = {
        group: as_name(corpus, _apart(distinctive_terms(corpus, rows, count=10).index.tolist())[:4])
        for group, rows in members.groupby("group").groups.items()
    }
    titles = pd.Series({group: name or f"#{group + 1}" for group, name in terms.items()}, dtype="str")
    return Groups(members, pd.DataFrame({"title": titles, "place": ""}))


def _apart(terms: list[str]) -> list[str]:
    """Leave out the terms that hold a better one, or are part of it."""
    return [term for at, term in enumerate(terms) if not any(term in it or it in term for it in terms[:at])]
