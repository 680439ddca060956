"""A message cut into pieces, and the places where it may be changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

from govtext_core.augment.lexicon import is_negation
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
_GAP = {True: re.compile(r"[tw](?= +[tw])"), False: re.compile(r"[twc](?=[tw])")}
_CLAUSE = re.compile(r"[twc ]+")


@dataclass(frozen=True)
class Layout:
    pieces: list[str]  # as the citizen wrote them, the title's first
    words: list[str]  # the same, prepared
    body_start: int
    clauses: dict[int, list[int]]  # for each word that may change, all such words of its clause
    gaps: list[int]  # pieces after which something may be inserted
    end: int  # the place after the last text, for a message with no gap


class Cutter:
    """The analyst's `terms` stay whole and count as terms, whatever they look like."""

    def __init__(self, preparation: Preparation, terms: Sequence[str]) -> None:
        self._preparation, self._terms = preparation, {term.strip() for term in normalise(terms)}
        self._segmenter = Segmenter(preparation.language, [*normalise(preparation.dictionary), *self._terms])
        self._spaced = preparation.language != "zh"
        self._kind = cache(self._kind_of)

    def layout(self, title: str, body: str) -> Layout:
        head, rest = map(self._segmenter.pieces, self._preparation.texts([title, body]))
        # An empty piece closes each part: no rule reaches across it, and any text can grow at its end.
        words, text = [*head, "", *rest, ""], title + body
        pieces = [text[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]
        kinds = "".join(map(self._kind, words))
        kinds = _LOCKED[self._spaced].sub(lambda found: "x" * len(found[0]), kinds)
        clauses = {}
        for clause in _CLAUSE.finditer(kinds):
            free = [at for at in range(*clause.span()) if kinds[at] in "tw"]
            clauses.update(dict.fromkeys(free, free))
        gaps = [gap.start() for gap in _GAP[self._spaced].finditer(kinds)]
        end = len(head) if title and not body else len(words) - 1
        return Layout(pieces, words, len(head) + 1, clauses, gaps, end)

    def _kind_of(self, word: str) -> str:
        if not word:
            return "|"
        if word.isspace():
            return " "
        if any(is_negation(part, self._preparation.language) for part in word.split()):
            return "n"
        if word in self._terms:
            return "t"
        if word in ',.;:?!。、¿¡"“”()':
            return "p"
        letters = re.sub("['’ ]", "", word)
        if not letters.isalpha() or (not self._spaced and word.isascii()):
            return "x"
        if not self._spaced and len(word) == 1:  # often part of a name that the dictionary lacks
            return "c"
        return "t" if self._preparation.is_term(word) else "w"
