"""Cut text into words."""

import re
from collections.abc import Iterable

import rjieba

from govtext_core.text.language import Language

_PIECE = re.compile(r"\w+(?:['’]\w+)?|\s+|.", re.DOTALL)


class Segmenter:
    """Words of the `dictionary` stay whole. They are matched first, so jieba's own stays as it is."""

    def __init__(self, language: Language, dictionary: Iterable[str] = ()) -> None:
        self._cut = rjieba.cut if language == "zh" else _PIECE.findall
        edge = "" if language == "zh" else r"\b"
        longest_first = sorted(set(filter(None, dictionary)), key=lambda word: (-len(word), word))
        choices = "|".join(map(re.escape, longest_first))
        self._whole = re.compile(f"{edge}({choices}){edge}") if choices else None

    def pieces(self, text: str) -> list[str]:
        """Words, punctuation and blanks: joined, they are the text again."""
        if self._whole is None:
            return self._cut(text)
        parts = self._whole.split(text)  # dictionary words fall at the odd places
        return [piece for at, part in enumerate(parts) for piece in ([part] if at % 2 else self._cut(part))]

    def words(self, text: str) -> list[str]:
        return [piece for piece in self.pieces(text) if not piece.isspace()]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each of `words(text)` begins and ends."""
        spans, start = [], 0
        for piece in self.pieces(text):
            if not piece.isspace():
                spans.append((start, start + len(piece)))
            start += len(piece)
        return spans
