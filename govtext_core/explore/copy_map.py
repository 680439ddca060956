"""Where augmented copies lie beside their sources."""

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import wording_vectors
from govtext_core.text.preparation import joined

_PAIRS, _FEWEST_OF_A_CLASS = 900, 20


def copy_map(corpus: Corpus, training: pd.Index, copies: pd.DataFrame) -> pd.DataFrame:
    """Place some copies and `training` rows of each class on two principal axes of their n-grams.

    `source` is a row of the corpus, and `copy` a row of `copies`, or -1 for an original.
    """
    from sklearn.decomposition import PCA

    shown = copies.assign(copy=copies.index, label=corpus.labels.loc[copies["source"]].to_numpy())
    labels = corpus.labels.loc[training].sample(frac=1, random_state=0)
    most = max(_PAIRS // labels.nunique(), _FEWEST_OF_A_CLASS)
    shown = shown.sample(frac=1, random_state=0).groupby("label").head(most)
    # Their sources first; a class with few copies or none is filled up with other originals.
    labels = labels.iloc[np.argsort(~labels.index.isin(shown["source"]), kind="stable")]
    rows = labels.groupby(labels).head(most).index
    originals = corpus.messages.loc[rows].assign(source=rows, copy=-1, label=corpus.labels.loc[rows])
    columns = ["source", "copy", "label", "title", "body"]
    points = pd.concat([originals[columns], shown[columns]], ignore_index=True)
    vectors = wording_vectors(corpus.preparation, points)
    places = np.zeros((len(points), 2))
    if len(set(joined(points))) > 2 and vectors.shape[1] > 2:
        places = PCA(2, random_state=0).fit_transform(vectors)
    excerpts = [text[:80] for text in joined(points)]
    return points.drop(columns=["title", "body"]).assign(x=places[:, 0], y=places[:, 1], text=excerpts)
