"""Which unlabelled messages would teach a model the most."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import wording_vectors
from govtext_core.routing.router import Router
from govtext_core.text.preparation import joined

POOL = 5000  # messages that are looked at
_CLUSTERS = 60
_HEAD = 300  # characters


def most_informative(corpus: Corpus, router: Router | None) -> pd.Index:
    """Order unlabelled rows in rounds that take one from each subject, so that no two in a row are alike.

    With no model a subject gives its most typical message; with one, the message that it is least sure of.
    """
    free = (corpus.labels == "") & ~corpus.is_copy
    messages = corpus.messages[free].sample(frac=1, random_state=0)
    # A near-duplicate teaches nothing new, so it waits until the others are done.
    groups = corpus.groups[messages.index]
    repeats = groups.duplicated() | groups.isin(corpus.groups[corpus.labels != ""])
    messages = messages.loc[repeats.sort_values(kind="stable").index[:POOL]]
    texts = corpus.preparation.texts([text[:_HEAD] for text in joined(messages)])
    worded = np.array([any(map(str.isalpha, text)) for text in texts], dtype=bool)
    if len(messages := messages[worded]) <= _CLUSTERS:
        return messages.index
    if (vectors := wording_vectors(corpus.preparation, messages)).shape[1] < 2:  # nothing in common
        return messages.index
    pool = _subjects(vectors).set_axis(messages.index).assign(repeat=repeats)
    pool["turn"] = -pool.groupby("subject")["subject"].transform("size")
    if router:
        runner_up, leader = np.sort(router.predict_proba(messages), axis=1)[:, -2:].T
        pool["distance"] = pool["turn"] = leader - runner_up
        pool["repeat"] |= pool["turn"] > pool["turn"].median()  # nor does one that the model is sure of
    pool["round"] = pool.groupby(["repeat", "subject"])["distance"].rank(method="first")
    return pool.sort_values(["repeat", "round", "turn"]).index


def _subjects(vectors: csr_array) -> pd.DataFrame:
    """Return each text's cluster, and its distance from the middle of it."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    places = normalize(TruncatedSVD(min(64, *vectors.shape), random_state=0).fit_transform(vectors))
    clusters = min(_CLUSTERS, len(np.unique(places.round(4), axis=0)))
    distances = KMeans(clusters, random_state=0).fit_transform(places)
    return pd.DataFrame({"subject": distances.argmin(axis=1), "distance": distances.min(axis=1)})
