"""One spelling for each character. Lengths never change, so a span found later fits the original."""

import sys
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import islice, pairwise

import numpy as np


def code_points(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """All the texts' characters in one array, and the offsets at which texts begin and the last ends."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), dtype=np.uint32)
    return codes, np.cumsum([0, *map(len, texts)])


@cache
def _folding() -> np.ndarray:
    table = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    for code in (*range(0x3400), *range(0xF900, 0x10000)):  # between these, characters have one form
        folded = unicodedata.normalize("NFKC", chr(code)).lower()
        if folded.isspace() or unicodedata.category(chr(code)) in ("Cc", "Cf"):
            folded = " "
        if len(folded) == 1:
            table[code] = ord(folded)
    for line in (files("opencc") / "dictionary/TSCharacters.txt").read_text("utf-8").splitlines():
        traditional, simplified = line.split()[:2]
        table[ord(traditional)] = ord(simplified)
    return table[table]


def normalise(texts: Sequence[str]) -> list[str]:
    """Lower case, half width, Simplified Chinese, and a plain space for every blank."""
    normalised, remaining = [], iter(texts)
    while batch := list(islice(remaining, 1000)):  # a million texts at once would take gigabytes
        codes, offsets = code_points(batch)
        joined = _folding().take(codes).tobytes().decode("utf-32-le")
        normalised += [joined[start:end] for start, end in pairwise(offsets.tolist())]
    return normalised
