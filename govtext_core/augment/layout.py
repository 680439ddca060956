"""Messages cut into pieces, and the places where they may be changed. The pieces lie end to end."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from govtext_core.text.negation import may_negate
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation
from govtext_core.text.segmenting import Segmenter

# Each piece gets one letter, so that rules about neighbouring pieces are regular expressions:
# t term, w other word, c lone Chinese character, n negation, p punctuation, x anything else, and a blank.
_NEGATED = r"(?:[twc] *)?n(?: *[wc]){0,4}(?: *t)?"  # from the word before to the first term after
_LOCKED = {
    True: re.compile(rf"{_NEGATED}|(?<=x)[tw]|[tw](?=x|p[twn])|(?<=[twn]p)[tw]"),  # top-up, gov.uk, @name
    False: re.compile(rf"{_NEGATED}|(?<=x)[twc]"),  # a number keeps its unit
}


@dataclass(frozen=True)
class Layout:
    """Every title and body ends in an empty piece: no rule reaches across it, and any text can grow there."""

    text: str  # as the citizens wrote it
    edges: np.ndarray  # where each piece begins in it, and where the last ends
    codes: np.ndarray  # of each piece, its number in `words`
    words: np.ndarray  # the distinct pieces, prepared
    closings: np.ndarray  # the empty pieces: a title's, its body's, the next title's and so on
    free: np.ndarray  # the pieces that may change
    clauses: np.ndarray  # of each piece, a number that its clause shares
    gaps: np.ndarray  # the pieces after which something may be inserted
    ends: np.ndarray  # of each message, the place after its last text, for when it has no gap

    def messages_of(self, pieces: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.closings[1::2], pieces)

    def written(self, pieces: np.ndarray) -> np.ndarray:
        return self.stretches(self.edges[pieces], self.edges[pieces + 1])

    def stretches(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Of the text. The copies of a message ask for the same ones, so each is cut out once."""
        size = len(self.text) + 1
        codes, spans = pd.factorize(starts * size + ends)
        distinct = zip((spans // size).tolist(), (spans % size).tolist(), strict=True)
        return np.array([self.text[start:end] for start, end in distinct], dtype=object)[codes]


class Cutter:
    """The analyst's `terms` stay whole and count as terms, whatever they look like."""

    def __init__(self, preparation: Preparation, terms: Sequence[str]) -> None:
        self._preparation, self._terms = preparation, {term.strip() for term in normalise(terms)}
        self._segmenter = Segmenter(preparation.language, [*normalise(preparation.dictionary), *self._terms])
        self._spaced = preparation.language != "zh"
        self._kind = cache(self._kind_of)

    def layout(self, titles: Sequence[str], bodies: Sequence[str]) -> Layout:
        texts = [*chain.from_iterable(zip(titles, bodies, strict=True))]
        cut = ((*self._segmenter.pieces(text), "") for text in self._preparation.texts(texts))
        codes, words = pd.factorize(np.fromiter(chain.from_iterable(cut), object))
        lengths = np.fromiter(map(len, words), np.int64)[codes]
        letters = np.frombuffer("".join(map(self._kind, words)).encode(), np.uint8)[codes].tobytes().decode()
        locked = _LOCKED[self._spaced].sub(lambda found: "x" * len(found[0]), letters)
        kinds = np.frombuffer(locked.encode(), np.uint8)
        is_free, is_blank = (kinds == ord("t")) | (kinds == ord("w")), kinds == ord(" ")
        is_word = is_free | (kinds == ord("c"))
        # A gap lies before a word that is free; where words have blanks between them, across the blanks.
        solid = np.flatnonzero(~is_blank) if self._spaced else np.arange(len(kinds))
        is_gap = is_word[solid[:-1]] & is_free[solid[1:]] & ((np.diff(solid) > 1) == self._spaced)
        closings = np.flatnonzero(lengths == 0)
        is_title_alone = [bool(title) and not body for title, body in zip(titles, bodies, strict=True)]
        return Layout(
            text="".join(texts),
            edges=np.append(0, lengths.cumsum()),
            codes=codes,
            words=words,
            closings=closings,
            free=np.flatnonzero(is_free),
            clauses=np.cumsum(~is_word & ~is_blank),
            gaps=solid[:-1][is_gap],
            ends=np.where(is_title_alone, closings[::2], closings[1::2]),
        )

    def _kind_of(self, word: str) -> str:
        if not word:
            return "|"
        if word.isspace():
            return " "
        if any(may_negate(part, self._preparation.language) for part in word.split()):
            return "n"
        if word in self._terms:
            return "t"
        if word in ',.;:?!。、¿¡"“”()':
            return "p"
        is_letters = word.isalpha() or re.sub("['’ ]", "", word).isalpha()
        if not is_letters or (not self._spaced and word.isascii()):
            return "x"
        if not self._spaced and len(word) == 1:  # often part of a name that the dictionary lacks
            return "c"
        return "t" if self._preparation.is_term(word) else "w"
