"""The changes that make a copy, and how TDA, EDA and AEDA combine them. Each acts on many copies at once."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from govtext_core.augment.drafts import Drafts
from govtext_core.augment.drafts import Piece as Piece
from govtext_core.augment.layout import Layout
from govtext_core.augment.settings import Augmentation
from govtext_core.i18n import N_
from govtext_core.text.language import Language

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
_SWAP_DRAWS = 12


class _Lists(NamedTuple):
    """Numbered lists, end to end."""

    items: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, items: np.ndarray, owners: np.ndarray, count: int = 0) -> Self:
        """`owners` has each item's list, in rising order."""
        sizes = np.bincount(owners, minlength=count)
        return cls(items, sizes.cumsum() - sizes, sizes)


class Copier:
    """Makes copies of some messages. `synonyms` says, by class and word, what may replace the word."""

    def __init__(
        self,
        layout: Layout,
        labels: Sequence[str],
        synonyms: Callable[[str, str], Sequence[str]],
        language: Language,
        settings: Augmentation,
        random: np.random.Generator,
    ) -> None:
        self._layout, self._settings, self._random = layout, settings, random
        self._space, marks = ("", "。；？：！，") if language == "zh" else (" ", ".;?:!,")
        self._marks, free = np.array([*marks], dtype=object), layout.free

        def by_message(pieces: np.ndarray) -> _Lists:
            return _Lists.of(pieces, layout.messages_of(pieces), len(labels))

        label_codes, classes = pd.factorize(np.array(labels, dtype=object))
        uses = layout.codes[free] * len(classes) + label_codes[layout.messages_of(free)]
        self._use = np.zeros(len(layout.codes), dtype=np.int64)  # of a free piece, its list of synonyms
        self._use[free], distinct = pd.factorize(uses)
        offers = [*map(synonyms, classes[distinct % len(classes)], layout.words[distinct // len(classes)])]
        owners = np.arange(len(offers)).repeat(np.fromiter(map(len, offers), np.int64))
        self._synonyms = _Lists.of(np.fromiter(chain.from_iterable(offers), object), owners, len(offers))
        self._clauses = _Lists.of(free, layout.clauses[free])
        self._free, self._gaps = by_message(free), by_message(layout.gaps)
        self._terms = by_message(free[self._synonyms.sizes[self._use[free]] > 0])
        self._movable = by_message(free[self._clauses.sizes[layout.clauses[free]] > 1])

    def drafts(self, sources: np.ndarray, retries: int = 0) -> Drafts:
        """A copy for each of `sources`. `retries` counts the repeats refused so far, and adds changes."""
        drafts, rates = Drafts(self._layout, sources), self._amounts(sources)
        amounts = np.array([*rates.values()])
        counts = (amounts + self._random.random(amounts.shape)).astype(int)  # so a low rate still acts
        possible = amounts > 0
        possible &= possible.cumsum(axis=0) <= retries + 1  # topic terms first
        for _ in range((retries + 1) // 2):
            counts += self._one_of(possible)
        operations: dict[str, Callable[[Drafts, str, np.ndarray], object]] = {
            "TI": self._insert,
            "RI": self._insert,
            "TR": self._replace,
            "SR": self._replace,
            "RS": self._swap,
            "RD": self._delete,
            "IP": self._punctuate,
        }
        every = np.arange(len(sources))
        for code, times in zip(rates, counts, strict=True):
            operations[code](drafts, code, every.repeat(times))
        if self._settings.method == "tda" and self._settings.published:
            self._swap_one_pair(drafts)
        # The last resort, whatever the rates: marks never run out, even for an empty message.
        self._punctuate(drafts, "IP", every.repeat(max((retries - 6) // 2, 0)), anywhere=True)
        return drafts

    def extended(self) -> Drafts:
        """Apply TI once to each message that has a topic term with a synonym."""
        drafts = Drafts(self._layout, np.arange(len(self._terms.sizes)))
        self._insert(drafts, "TI", np.flatnonzero(self._terms.sizes))
        return drafts

    def _amounts(self, sources: np.ndarray) -> dict[str, np.ndarray]:
        """By operation: how many times to apply it to each copy, on average."""
        settings = self._settings
        words, terms, movable, gaps = (
            lists.sizes[sources] for lists in (self._free, self._terms, self._movable, self._gaps)
        )
        if settings.method == "tda" and settings.published:  # TI came before, and RS has no rate
            return {"TR": settings.replacement_rate * terms, "IP": settings.punctuation_rate * gaps}
        if settings.method == "tda":
            return {
                "TI": settings.insertion_rate * terms,
                "TR": settings.replacement_rate * terms,
                "RS": settings.swap_rate * movable,
                "IP": settings.punctuation_rate * gaps,
            }
        if settings.method == "aeda":  # from one mark to one for every third word
            return {"IP": 1 + self._random.random(len(sources)) * (words / 3 - 1).clip(min=0)}
        chosen = self._one_of(np.array([terms, terms, movable, movable]) > 0)
        return dict(zip(("SR", "RI", "RS", "RD"), chosen * (_EDA_RATE * words).clip(min=1), strict=True))

    def _one_of(self, possible: np.ndarray) -> np.ndarray:
        """Of each column's true cells, one at random."""
        draws = self._random.random(possible.shape) * possible
        return possible & (draws == draws.max(axis=0))

    def _pick(self, lists: _Lists, numbers: np.ndarray) -> np.ndarray:
        return lists.items[lists.starts[numbers] + self._random.integers(lists.sizes[numbers])]

    def _gap(self, messages: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        places, has_gap = otherwise.copy(), self._gaps.sizes[messages] > 0
        places[has_gap] = self._pick(self._gaps, messages[has_gap])
        return places

    # In these, `copies` names a copy once for each time that the operation is applied to it.

    def _insert(self, drafts: Drafts, code: str, copies: np.ndarray) -> None:
        messages = drafts.sources[copies]
        terms = self._pick(self._terms, messages)
        places = self._gap(messages, terms)
        for _ in range(2):
            stutters = (terms - 2 <= places) & (places <= terms)
            places[stutters] = self._gap(messages[stutters], terms[stutters])
        drafts.add(
            "inserted", code, copies, places, self._space + self._pick(self._synonyms, self._use[terms])
        )

    def _punctuate(self, drafts: Drafts, code: str, copies: np.ndarray, anywhere: bool = False) -> None:
        messages = drafts.sources[copies]
        places = self._gap(messages, self._layout.ends[messages])
        kept = drafts.are_untouched(copies, places, inserting=True) | anywhere
        drafts.add("inserted", code, copies[kept], places[kept], self._random.choice(self._marks, kept.sum()))

    def _replace(self, drafts: Drafts, code: str, copies: np.ndarray) -> None:
        """Each copy's terms are shuffled and the first are taken, so none is replaced twice."""
        times = np.bincount(copies, minlength=len(drafts.sources))
        sizes = self._terms.sizes[drafts.sources] * (times > 0)
        copies = np.arange(len(sizes)).repeat(sizes)
        turns = np.arange(len(copies)) - (sizes.cumsum() - sizes)[copies]
        terms = self._terms.items[self._terms.starts[drafts.sources[copies]] + turns]
        is_taken = turns < times[copies]
        terms = terms[np.argsort(copies + self._random.random(len(copies)) / 2)][is_taken]
        synonyms = map(_cased_like, self._layout.written(terms), self._pick(self._synonyms, self._use[terms]))
        drafts.add("replaced", code, copies[is_taken], terms, [*synonyms])

    def _swap_one_pair(self, drafts: Drafts) -> None:
        """A draw comes to nothing if its words are the same or already changed, so it is repeated."""
        waiting = np.flatnonzero(self._movable.sizes[drafts.sources])
        for _ in range(_SWAP_DRAWS):
            waiting = np.setdiff1d(waiting, self._swap(drafts, "RS", waiting))

    def _swap(self, drafts: Drafts, code: str, copies: np.ndarray) -> np.ndarray:
        """Returns the copies in which two words did change places."""
        layout, ones = self._layout, self._pick(self._movable, drafts.sources[copies])
        pairs = np.column_stack([ones, self._pick(self._clauses, layout.clauses[ones])])
        differ = layout.codes[pairs[:, 0]] != layout.codes[pairs[:, 1]]
        copies, pairs = copies[differ], pairs[differ]
        kept = drafts.are_untouched(copies.repeat(2), pairs.ravel()).reshape(-1, 2).all(axis=1)
        texts = layout.written(pairs[kept, ::-1].ravel())
        drafts.add("swapped", code, copies[kept].repeat(2), pairs[kept].ravel(), texts)
        return copies[kept]

    def _delete(self, drafts: Drafts, code: str, copies: np.ndarray) -> None:
        layout, words = self._layout, self._pick(self._movable, drafts.sources[copies])

        def remove(copies: np.ndarray, pieces: np.ndarray) -> None:
            drafts.add("deleted", code, copies, pieces, [""] * len(pieces))

        kept = drafts.are_untouched(copies, words)
        copies, words, clauses = copies[kept], words[kept], layout.clauses[words[kept]]
        turns = pd.Series(words).groupby(copies * len(layout.codes) + clauses).cumcount().to_numpy()
        kept = turns < self._clauses.sizes[clauses] - 1  # a clause keeps a word
        remove(copies := copies[kept], words := words[kept])
        if self._space:  # the blank after the word goes with it, or else the one before
            is_blank = (layout.words == " ")[layout.codes]
            blanks = np.where(is_blank[words + 1], words + 1, words - 1)
            kept = is_blank[blanks] & drafts.are_untouched(copies, blanks)
            remove(copies[kept], blanks[kept])


def _cased_like(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if model[0].isupper() else word
