"""Places for messages on a flat map, such that like ones lie together."""

import itertools
import warnings
from importlib import import_module
from inspect import isfunction
from types import ModuleType
from typing import Any, Literal
from unittest.mock import patch

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import wording_vectors
from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress

Method = Literal["tsne", "umap"]
USUAL_POINTS, MOST_POINTS = 20_000, 100_000
LANDMARKS = 10_000  # are laid out by the method itself; the other points go beside their nearest ones
_FEWEST = 5
_SKETCHED = 3000
_DIMENSIONS = 100
_NEIGHBOURS = 15
_EXAGGERATED, _ORDINARY = 250, 500  # t-SNE's iterations, in its two phases
_REPORT_EVERY = 25


def map_rows(corpus: Corpus, most: int) -> pd.Index:
    """List the messages with text, so that any beginning of the list is a sample with the small classes.

    Classes are drawn in proportion to their size, but none as if it were under half the mean size.
    """
    messages = corpus.messages
    labels = corpus.labels[(messages["title"] != "") | (messages["body"] != "")].sample(
        frac=1, random_state=0
    )
    if len(labels) < _FEWEST:
        raise UserError("A map needs at least {n} messages with text.", n=_FEWEST)
    classes = labels.groupby(labels)
    pace = classes.transform("size").clip(lower=len(labels) / classes.ngroups / 2)
    return (classes.cumcount() / pace).sort_values(kind="stable").index[:most]


def sketch(corpus: Corpus) -> pd.DataFrame:
    """Give some rows an `x` and `y` quickly: the two principal components of their wording."""
    rows = map_rows(corpus, _SKETCHED)
    return pd.DataFrame(_principal(wording_embeddings(corpus, rows, 12), 2), rows, ["x", "y"])


def wording_embeddings(corpus: Corpus, rows: pd.Index, dimensions: int = _DIMENSIONS) -> np.ndarray:
    """Embed the rows by latent semantic analysis of their character n-grams."""
    from sklearn.utils.extmath import randomized_svd

    vectors = wording_vectors(corpus.preparation, corpus.messages[["title", "body"]].loc[rows])
    if not vectors.nnz:
        raise UserError("These messages have no wording in common, so they cannot be mapped.")
    few = round(1.5 * len(rows) ** 0.5)  # few messages have few subjects, and more dimensions are noise
    *_, directions = randomized_svd(vectors[: 2 * LANDMARKS], min(dimensions, few), n_iter=4, random_state=0)
    return _unit(vectors @ directions.T)


def project(embeddings: np.ndarray, method: Method, progress: Progress = SILENT) -> np.ndarray:
    """Give each row two coordinates. The first rows are the landmarks."""
    points = _unit(_principal(_unit(embeddings), _DIMENSIONS))
    # Identical rows are laid out once: the methods would scatter them, or fail on having nothing else.
    _, firsts = np.unique(points[:LANDMARKS].round(4) + 0, axis=0, return_index=True)
    landmarks = points[firsts]
    if len(landmarks) < _FEWEST:
        return _principal(points, 2)
    places = (_tsne if method == "tsne" else _umap)(landmarks, progress.part(0, 0.95))
    progress(N_("Laying out the map"), 0.95)
    # A little scatter keeps the points that share a landmark from hiding one another.
    scatter = np.random.default_rng(0).normal(0, 0.012 * places.std(), (len(points), 2))
    nearest = [(batch @ landmarks.T).argmax(1) for batch in np.array_split(points, len(points) // 2000 + 1)]
    everywhere = places[np.concatenate(nearest)] + scatter
    everywhere[firsts] = places
    return everywhere.astype(np.float32)


def _tsne(points: np.ndarray, progress: Progress) -> np.ndarray:
    from openTSNE import TSNE

    done = itertools.count(_REPORT_EVERY, _REPORT_EVERY)

    def report(*_state: object) -> None:
        progress(N_("Laying out the map"), next(done) / (_EXAGGERATED + _ORDINARY))

    progress(N_("Laying out the map"))
    model = TSNE(
        perplexity=min(30, (len(points) - 1) / 3),
        early_exaggeration_iter=_EXAGGERATED,
        n_iter=_ORDINARY,
        neighbors="exact",
        callbacks=report,
        callbacks_every_iters=_REPORT_EVERY,
        negative_gradient_method="bh",
        random_state=0,
    )
    return np.asarray(model.fit(points))


def _umap(points: np.ndarray, progress: Progress) -> np.ndarray:
    progress(N_("Laying out the map"))
    from sklearn.neighbors import NearestNeighbors

    # Exact neighbours are quick for so few points, and spare the compiling of UMAP's own search.
    count = min(_NEIGHBOURS, len(points) - 1)
    distances, neighbours = NearestNeighbors(n_neighbors=count).fit(points).kneighbors(points)
    model = _import_umap().UMAP(
        count, min_dist=0.3, init="pca", precomputed_knn=(neighbours, distances), random_state=0, n_jobs=1
    )
    # It warns that it could not place new rows, and of defaults to come.
    with warnings.catch_warnings(action="ignore"):
        return model.fit_transform(points)


def _import_umap() -> ModuleType:
    """Import UMAP without the minute in which it compiles every function that declares its types.

    A map calls almost none of those, so they lose the declaration and are compiled if they are called.
    The small helpers keep theirs, because the random numbers rely on them.
    """
    import numba

    njit = numba.njit

    def when_called(*types: Any, **options: Any) -> Any:
        if types and isfunction(types[0]):  # used as a bare decorator
            return njit(*types, **options)
        return lambda function: njit(*types if function.__module__ == "umap.utils" else (), **options)(
            function
        )

    with patch.object(numba, "njit", when_called):
        return import_module("umap")


def _principal(points: np.ndarray, dimensions: int) -> np.ndarray:
    from sklearn.decomposition import PCA

    points = np.pad(points, ((0, 0), (0, max(2 - points.shape[1], 0))))
    with np.errstate(invalid="ignore"):  # identical rows have no variance to share out
        return PCA(min(dimensions, *points.shape), svd_solver="covariance_eigh").fit_transform(points)


def _unit(points: np.ndarray) -> np.ndarray:
    return points / np.linalg.norm(points, axis=1, keepdims=True).clip(1e-6)


def densest_places(places: pd.DataFrame, classes: pd.Series) -> pd.DataFrame:
    """Find for each class, the largest first, the `x` and `y` of its point with most of the class nearby.

    The mean of a class that lies in two patches would fall between them.
    """
    reach, best = 0.15 * places.std().mean(), {}
    for name, members in places.groupby(classes):
        points = members.to_numpy()[:400]
        nearness = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / max(reach**2, 1e-9))
        best[name] = points[nearness.sum(axis=1).argmax()]
    return pd.DataFrame(best, ["x", "y"]).T.reindex(classes.value_counts().index)
