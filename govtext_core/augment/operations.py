"""The changes that make a copy, and how TDA, EDA and AEDA combine them."""

from collections.abc import Callable, Sequence
from itertools import groupby
from random import Random
from typing import Literal, NamedTuple, TypeVar

from govtext_core.augment.layout import Layout
from govtext_core.augment.settings import Augmentation
from govtext_core.i18n import N_
from govtext_core.text.language import Language

Change = Literal["kept", "inserted", "replaced", "swapped", "deleted"]
T = TypeVar("T")

OPERATIONS = {
    "TI": N_("Topic-term insertion"),
    "TR": N_("Topic-term replacement"),
    "SR": N_("Synonym replacement"),
    "RI": N_("Random insertion"),
    "RS": N_("Random swap"),
    "RD": N_("Random deletion"),
    "IP": N_("Punctuation insertion"),
}
_EDA_RATE = 0.1


class Piece(NamedTuple):
    text: str  # a deleted piece is shown, but is no part of the copy
    change: Change
    was: str = ""  # what stood where a replaced or swapped piece stands


class Draft:
    """One copy, kept as its differences from the source."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.changed: dict[int, tuple[str, Change]] = {}
        self.inserted: dict[int, str] = {}
        self.operations: set[str] = set()

    def insert(self, at: int, text: str, code: str) -> None:
        self.inserted[at] = self.inserted.get(at, "") + text
        self.operations.add(code)

    def texts(self) -> tuple[str, str]:
        pieces = self.layout.pieces.copy()
        for at, (text, _) in self.changed.items():
            pieces[at] = text
        for at, text in self.inserted.items():
            pieces[at] += text
        return "".join(pieces[: self.layout.body_start]), "".join(pieces[self.layout.body_start :])

    def summary(self) -> str:
        return "+".join(code for code in OPERATIONS if code in self.operations)

    def marked(self) -> list[Piece]:
        pieces = []
        for at, old in enumerate(self.layout.pieces):
            text, change = self.changed.get(at, (old, "kept"))
            pieces.append(Piece(old, change) if change in ("kept", "deleted") else Piece(text, change, old))
            pieces.append(Piece(self.inserted.get(at, ""), "inserted"))
        runs = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece.change)
        merged = [(change, list(run)) for change, run in runs]
        return [
            Piece("".join(p.text for p in run), change, "".join(p.was for p in run)) for change, run in merged
        ]


class Copier:
    """Makes copies of one message. `synonyms` holds the words that this method may replace."""

    def __init__(
        self,
        layout: Layout,
        synonyms: Callable[[str], Sequence[str]],
        language: Language,
        settings: Augmentation,
        random: Random,
    ) -> None:
        self._layout, self._settings, self._random = layout, settings, random.random
        self._space, self._marks = ("", "。；？：！，") if language == "zh" else (" ", ".;?:!,")
        self._synonyms = {at: found for at in layout.clauses if (found := synonyms(layout.words[at]))}
        self._terms = list(self._synonyms)
        self._movable = [at for at, clause in layout.clauses.items() if len(clause) > 1]

    def draft(self, insistence: int = 0) -> Draft:
        """`insistence` counts the drafts just rejected as repeats: the higher, the more is changed."""
        draft = Draft(self._layout)
        steps = self._steps()
        for operation, code, amount in steps:
            for _ in range(int(amount + self._random())):  # rounded at random, so a low rate still acts
                operation(draft, code)
        if possible := [step for step in steps if step[2] > 0]:
            for _ in range((insistence + 1) // 2):
                operation, code, _amount = self._pick(possible[: insistence + 1])  # topic terms first
                operation(draft, code)
        # The last resort, whatever the rates: marks never run out, even for an empty message.
        for _ in range((insistence - 6) // 2):
            draft.insert(self._pick(self._layout.gaps or [self._layout.end]), self._pick(self._marks), "IP")
        return draft

    def _steps(self) -> list[tuple[Callable[[Draft, str], None], str, float]]:
        """Each operation with its code, and how many times to apply it on average."""
        settings, terms, movable, gaps = (
            self._settings,
            len(self._terms),
            len(self._movable),
            len(self._layout.gaps),
        )
        if settings.method == "tda":
            return [
                (self._insert, "TI", settings.insertion_rate * terms),
                (self._replace, "TR", settings.replacement_rate * terms),
                (self._swap, "RS", settings.swap_rate * movable),
                (self._punctuate, "IP", settings.punctuation_rate * gaps),
            ]
        if settings.method == "aeda":  # from one mark to one for every third word
            return [(self._punctuate, "IP", 1 + self._random() * max(len(self._layout.clauses) / 3 - 1, 0))]
        amount = max(_EDA_RATE * len(self._layout.clauses), 1)
        choices = [(self._replace, "SR", amount), (self._insert, "RI", amount)] if terms else []
        choices += [(self._swap, "RS", amount), (self._delete, "RD", amount)] if movable else []
        return [self._pick(choices)] if choices else []

    def _pick(self, choices: Sequence[T]) -> T:
        return choices[int(self._random() * len(choices))]  # several times quicker than Random.choice

    def _insert(self, draft: Draft, code: str) -> None:
        term = self._pick(self._terms)
        places = [self._pick(self._layout.gaps or [term]) for _ in range(3)]
        at = next((at for at in places if not term - 2 <= at <= term), places[0])  # beside it, it stutters
        draft.insert(at, self._space + self._pick(self._synonyms[term]), code)

    def _punctuate(self, draft: Draft, code: str) -> None:
        if (at := self._pick(self._layout.gaps or [self._layout.end])) not in draft.inserted:
            draft.insert(at, self._pick(self._marks), code)

    def _replace(self, draft: Draft, code: str) -> None:
        start = int(self._random() * len(self._terms))
        in_turn = (self._terms[start - step] for step in range(len(self._terms)))
        if (at := next((at for at in in_turn if at not in draft.changed), None)) is not None:
            synonym = _cased_like(self._layout.pieces[at], self._pick(self._synonyms[at]))
            draft.changed[at] = synonym, "replaced"
            draft.operations.add(code)

    def _swap(self, draft: Draft, code: str) -> None:
        one = self._pick(self._movable)
        other = self._pick(self._layout.clauses[one])
        words, pieces = self._layout.words, self._layout.pieces
        if words[one] != words[other] and one not in draft.changed and other not in draft.changed:
            draft.changed[one], draft.changed[other] = (pieces[other], "swapped"), (pieces[one], "swapped")
            draft.operations.add(code)

    def _delete(self, draft: Draft, code: str) -> None:
        at = self._pick(self._movable)
        others = (other for other in self._layout.clauses[at] if other != at)
        if at not in draft.changed and any(other not in draft.changed for other in others):
            blanks = [b for b in (at + 1, at - 1) if self._layout.pieces[b] == " " and b not in draft.changed]
            for gone in (at, *blanks[: len(self._space)]):
                draft.changed[gone] = "", "deleted"
            draft.operations.add(code)


def _cased_like(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if model[0].isupper() else word
