"""Near-duplicates, by MinHash: messages that share most of their character n-grams form a group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress
from govtext_core.text.language import Language
from govtext_core.text.ngrams import BUCKETS, Characters, batches, bucket
from govtext_core.text.threads import in_threads

_SIMILARITY = 0.5  # the share of n-grams in common (Jaccard) from which two texts are near-duplicates
_BANDS, _BAND_WIDTH = 24, 3  # 96% of the pairs at that similarity meet in a band, and 99.7% at 0.6
_HEAD = 1000  # characters that are compared
_STAGE = N_("Finding near-duplicates and splitting")
_MULTIPLIERS = np.random.default_rng(0).integers(2**32, size=_BANDS * _BAND_WIDTH, dtype=np.uint32) | 1


def near_duplicate_groups(
    titles: Sequence[str], bodies: Sequence[str], language: Language, progress: Progress = SILENT
) -> np.ndarray:
    """A group number for each message, from its prepared title and body."""
    texts = [f"{title} {body[:_HEAD]}".strip() for title, body in zip(titles, bodies, strict=True)]
    text_of_row, distinct = pd.factorize(np.array(texts, dtype=object))
    first_row = np.unique(text_of_row, return_index=True)[1]
    signatures = _signatures(distinct.tolist(), 3 if language == "zh" else 6, progress.part(0, 0.6))
    links = np.hstack(
        [
            first_row[_similar_pairs(signatures, progress.part(0.6, 1))],
            [np.arange(len(texts)), first_row[text_of_row]],
            _same_bodies(bodies),
        ]
    )
    return linked_groups(links, len(texts))


def linked_groups(links: np.ndarray, count: int) -> np.ndarray:
    """Returns a group for each of so many things, where each column of `links` joins two of them."""
    graph = coo_array((np.ones(links.shape[1], dtype=bool), tuple(links)), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def _same_bodies(bodies: Sequence[str]) -> np.ndarray:
    """Links between a short message and its repeat under a new title. "See the title" links nothing."""
    rows = np.flatnonzero([len(body.strip()) >= 15 for body in bodies])
    body_of_row = pd.factorize(pd.Series([bodies[row].strip() for row in rows.tolist()], dtype=object))[0]
    return np.array([rows, rows[np.unique(body_of_row, return_index=True)[1][body_of_row]]])


def _shingles(texts: Sequence[str], size: int) -> tuple[np.ndarray, np.ndarray]:
    characters = Characters.of([text.ljust(size, "_") for text in texts])
    _, hashes, whole = next(characters.ngrams([size]))
    return hashes[whole], characters.rows[: len(whole)][whole]


def _stock_shingles(texts: Sequence[str], size: int) -> np.ndarray:
    """Operators' set phrases would chain unrelated messages into one group, so they do not count."""
    sample = texts[:: len(texts) // 2000 + 1]
    hashes, rows = _shingles(sample, size)
    in_texts = pd.unique(rows.astype(np.int64) * BUCKETS + bucket(hashes)) % BUCKETS
    return np.bincount(in_texts, minlength=BUCKETS) > max(0.1 * len(sample), 50)


def _signatures(texts: Sequence[str], size: int, progress: Progress) -> np.ndarray:
    stock = _stock_shingles(texts, size)
    signatures = np.empty((len(texts), len(_MULTIPLIERS)), dtype=np.uint32)

    def sign(batch: slice) -> int:
        hashes, rows = _shingles(texts[batch], size)
        telling = ~stock[bucket(hashes)]
        telling |= (np.bincount(rows, telling) < 2 * size)[rows]  # a text of set phrases keeps them
        hashes, rows = hashes[telling], rows[telling]
        hashes ^= hashes >> 16
        starts = np.searchsorted(rows, np.arange(batch.stop - batch.start))
        for column, multiplier in enumerate(_MULTIPLIERS):
            signatures[batch, column] = np.minimum.reduceat(hashes * multiplier, starts)
        return batch.stop

    for done in in_threads(sign, list(batches(texts))):
        progress(_STAGE, done / len(texts))
    return signatures


def _similar_pairs(signatures: np.ndarray, progress: Progress) -> np.ndarray:
    """Texts that agree in a whole band sort side by side; only such neighbours are compared."""

    def pairs_in(band: np.ndarray) -> np.ndarray:
        keys = band.astype(np.uint64) @ _MULTIPLIERS[:_BAND_WIDTH]
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        meeting = {gap: np.flatnonzero(keys[:-gap] == keys[gap:]) for gap in (1, 2)}
        pairs = np.hstack([order.take([at, at + gap]) for gap, at in meeting.items()])
        agreement = np.count_nonzero(signatures[pairs[0]] == signatures[pairs[1]], axis=1)
        return pairs[:, agreement >= _SIMILARITY * len(_MULTIPLIERS)]

    found = []
    for pairs in in_threads(pairs_in, np.split(signatures, _BANDS, axis=1)):
        found.append(pairs)
        progress(_STAGE, len(found) / _BANDS)
    return np.hstack(found)
