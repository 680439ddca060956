"""Cut text into words."""

import re
from collections.abc import Iterable

import rjieba

from govtext_core.text.language import Language

_PIECE = re.compile(r"\w+(?:['’]\w+)?|\s+|.", re.DOTALL)


def any_of(phrases: Iterable[str], language: Language) -> re.Pattern[str] | None:
    """Finds the longest of the phrases; where words have blanks between them, never within a word."""
    longest_first = sorted(set(filter(None, phrases)), key=lambda phrase: (-len(phrase), phrase))
    choices = "|".join(map(re.escape, longest_first))
    edge = "" if language == "zh" else r"(?:(?<!\w)|(?!\w))"
    return re.compile(f"{edge}({choices}){edge}") if choices else None


class Segmenter:
    """Words of the `dictionary` stay whole. They are matched first, so jieba's own stays as it is."""

    def __init__(self, language: Language, dictionary: Iterable[str] = ()) -> None:
        self._cut = rjieba.cut if language == "zh" else _PIECE.findall
        self._whole = any_of(dictionary, language)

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
