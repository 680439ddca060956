"""Character n-grams of many texts at once, as hashes. A hash, unlike a word list, quotes no message."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from govtext_core.text.normalising import code_points

BITS = 22  # of a bucket's number, which leaves 10 for a text's place in its batch
BUCKETS = 2**BITS
_SPACE = ord(" ")
_MIXER = np.uint32(0x9E3779B1)  # odd, so multiplying by it loses nothing and stirs the high bits


@dataclass(frozen=True)
class Characters:
    """Texts laid end to end, each between two spaces, with runs of blanks cut to one."""

    codes: np.ndarray
    starts: np.ndarray  # where each text begins, and the last ends
    rows: np.ndarray  # the text that each character is from
    places: np.ndarray  # and its index there: -1 for the space before the text

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Characters":
        codes, offsets = code_points([f" {text} " for text in texts])
        keep = codes != _SPACE
        keep[1:] |= keep[:-1].copy()
        keep[offsets[:-1]] = True
        kept = np.flatnonzero(keep)
        starts = np.searchsorted(kept, offsets)
        counts = np.diff(starts)
        rows = np.repeat(np.arange(len(texts), dtype=np.uint32), counts)
        return cls(codes.take(kept), starts, rows, kept - np.repeat(offsets[:-1] + 1, counts))

    def ngrams(self, sizes: Sequence[int]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each size: the hash of the n-gram at every character, and whether it lies in one text."""
        hashes = np.zeros(len(self.codes), dtype=np.uint32)
        for size in range(1, max(sizes) + 1):
            last = self.codes[size - 1 :]
            hashes = hashes[: len(last)]
            hashes = ((hashes ^ (hashes >> 15)) + last) * _MIXER
            if size in sizes:
                yield size, hashes, self.rows[: len(last)] == self.rows[size - 1 :]


def batches(texts: Sequence[str], characters: int = 200_000, rows: int = 512) -> Iterator[slice]:
    """Stretches of texts small enough for their arrays to stay in the processor's cache."""
    ends = np.cumsum([len(text) for text in texts])
    start = 0
    while start < len(texts):
        fitting = int(np.searchsorted(ends, ends[start] + characters, side="right"))
        yield slice(start, stop := min(fitting, start + rows))
        start = stop


def count_ngrams(characters: Characters, sizes: Sequence[int], salts: np.ndarray) -> csr_array:
    """How often each text of one batch has an n-gram in each bucket. Equal salts share their buckets."""
    marks = (np.arange(len(salts), dtype=np.uint32) << BITS | salts).repeat(np.diff(characters.starts))
    keys = np.concatenate(
        [(marks[: len(whole)] ^ bucket(hashes))[whole] for _, hashes, whole in characters.ngrams(sizes)]
    )
    keys.sort()
    firsts = np.flatnonzero(np.concatenate([keys[:1] >= 0, keys[1:] != keys[:-1]]))
    counts = np.diff(firsts, append=len(keys)).astype(np.float32)
    keys = keys.take(firsts)
    starts = np.append(np.searchsorted(keys, np.arange(len(salts), dtype=np.uint32) << BITS), len(keys))
    return csr_array(
        (counts, (keys & (BUCKETS - 1)).view(np.int32), starts.astype(np.int32)), (len(salts), BUCKETS)
    )


def bucket(hashes: np.ndarray) -> np.ndarray:
    return hashes >> (32 - BITS)


def numbering(buckets: np.ndarray) -> np.ndarray:
    """For every bucket: its place among these, from 1, or 0 if it is not one of them."""
    numbers = np.zeros(BUCKETS, dtype=np.int32)
    numbers[buckets] = np.arange(1, len(buckets) + 1)
    return numbers
