"""Copies of messages, kept as their differences from the sources."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from govtext_core.augment.layout import Layout

Change = Literal["kept", "inserted", "replaced", "swapped", "deleted"]


class Piece(NamedTuple):
    text: str  # a deleted piece is shown, but is no part of the copy
    change: Change
    was: str = ""  # what stood where a replaced or swapped piece stands


class _Edits(NamedTuple):
    """Each puts a text in the place of a piece in one copy, or after it."""

    change: Change
    code: str
    copies: np.ndarray
    pieces: np.ndarray
    texts: np.ndarray


class Drafts:
    def __init__(self, layout: Layout, sources: np.ndarray) -> None:
        self.layout, self.sources = layout, sources  # of each copy, its message
        self._edits: list[_Edits] = []

    def add(
        self,
        change: Change,
        code: str,
        copies: np.ndarray,
        pieces: np.ndarray,
        texts: Sequence[str] | np.ndarray,
    ) -> None:
        self._edits.append(_Edits(change, code, copies, pieces, np.asarray(texts, dtype=object)))

    def are_untouched(self, copies: np.ndarray, pieces: np.ndarray, inserting: bool = False) -> np.ndarray:
        """Whether no edit of this sort is at each place, and no earlier one of these places is the same."""
        size = len(self.layout.codes)
        alike = (edits for edits in self._edits if (edits.change == "inserted") == inserting)
        places = np.concatenate(
            [*(edits.copies * size + edits.pieces for edits in alike), copies * size + pieces]
        )
        return ~pd.Index(places).duplicated()[len(places) - len(copies) :]

    def summaries(self) -> list[str]:
        """Of each copy, the codes of the operations that changed it."""
        codes, used = [*dict.fromkeys(edits.code for edits in self._edits)], np.zeros(len(self.sources), int)
        for edits in self._edits:
            used[edits.copies] |= 1 << codes.index(edits.code)
        names = [
            "+".join(c for at, c in enumerate(codes) if bits >> at & 1) for bits in range(2 ** len(codes))
        ]
        return [names[bits] for bits in used.tolist()]

    def texts(self) -> list[tuple[str, str]]:
        """Each copy's title and body."""
        layout, count = self.layout, len(self.sources)
        # An edit that changes nothing closes each title and body, so all kept text stands before an edit.
        closings = layout.closings.reshape(-1, 2)[self.sources].ravel()
        closers = _Edits("inserted", "", np.arange(count).repeat(2), closings, np.full(2 * count, "", object))
        edits = [*self._edits, closers]
        copies, pieces, texts = (np.concatenate(column) for column in [*zip(*edits, strict=True)][2:])
        is_after = np.concatenate([np.full(len(one.pieces), one.change == "inserted") for one in edits])
        order = np.argsort((copies * len(layout.codes) + pieces) * 2 + is_after, kind="stable")
        lasts = np.flatnonzero(order >= len(order) - 2 * count)
        kept_from, kept_to = (
            np.roll(layout.edges[pieces + 1][order], 1),
            layout.edges[pieces + is_after][order],
        )
        firsts = np.append(0, lasts + 1)
        kept_from[firsts[:-1:2]] = layout.edges[np.append(0, layout.closings[1::2])[self.sources]]
        parts = np.column_stack([layout.stretches(kept_from, kept_to), texts[order]]).ravel().tolist()
        whole = ["".join(parts[start:end]) for start, end in pairwise((2 * firsts).tolist())]
        return list(zip(whole[::2], whole[1::2], strict=True))

    def marked(self) -> list[Piece]:
        """For the one copy of one message: its text, with the changes marked."""
        written = self.layout.written(np.arange(len(self.layout.codes)))
        slots = [[Piece(old, "kept")] for old in written]
        for change, _, _, places, texts in self._edits:
            for at, text in zip(places, texts, strict=True):
                if change == "inserted":
                    slots[at].append(Piece(text, change))
                else:
                    slots[at][0] = Piece(text, change, written[at]) if text else Piece(written[at], change)
        runs = groupby((piece for slot in slots for piece in slot if piece.text), lambda piece: piece.change)
        merged = [(change, list(run)) for change, run in runs]
        return [
            Piece("".join(p.text for p in run), change, "".join(p.was for p in run)) for change, run in merged
        ]
