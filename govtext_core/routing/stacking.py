"""Stacking: a unit's score is a weighted sum of the model's score for its function and of other evidence.

The evidence is the place that a message is about, its clues, and where an order that it quotes went. Each
combination of clues has its own weights, so a message that lacks a clue is answered as if the router had
never heard of it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from govtext_core.corpus.places import Place, named_places
from govtext_core.models.contract import softmax
from govtext_core.routing.clues import CLUES, EarlierOrders, clue_codes, clue_texts
from govtext_core.routing.readers import Reader
from govtext_core.routing.units import Units
from govtext_core.text.preparation import joined

Clues = tuple[str, ...]  # those that a message has, in the order of CLUES


class Evidence(NamedTuple):
    """What is known of some messages. A table of scores has a row for each, and a column for each unit."""

    scores: dict[str, np.ndarray]  # by source; one that a clue gave begins with the clue's name
    has_clue: dict[str, np.ndarray]

    def under(self, clues: Clues) -> list[str]:
        """Returns the sources that speak for a message with these clues."""
        return [
            name for name in self.scores if name.partition(" ")[0] not in self.has_clue.keys() - set(clues)
        ]

    def rows_with_just(self, clues: Clues, hidden: Collection[str]) -> np.ndarray:
        rows = np.ones(len(self.scores["model"]), dtype=bool)
        for clue, present in self.has_clue.items():
            rows &= (present & (clue not in hidden)) == (clue in clues)
        return rows

    def stacked(self, weights: dict[Clues, dict[str, float]], hidden: Collection[str] = ()) -> "Stacked":
        """Sums the evidence, as it would be if no message had the `hidden` clues."""
        total = np.zeros(self.scores["model"].shape)
        for clues, own in weights.items():
            rows = self.rows_with_just(clues, hidden)
            total[rows] = sum(weight * self.scores[name][rows] for name, weight in own.items())
        has_clue = {clue: present & (clue not in hidden) for clue, present in self.has_clue.items()}
        flags = [
            *has_clue.values(),
            *([self.scores["earlier"].any(axis=1)] if "earlier" in self.scores else []),
        ]
        table = np.array(flags, dtype=float).reshape(len(flags), len(total)).T
        return Stacked(softmax(total), table, clue_codes(has_clue, len(total)))


class Stacked(NamedTuple):
    probabilities: np.ndarray  # of each unit
    flags: np.ndarray  # a column for each clue and one for an earlier order: which messages have it
    clues: np.ndarray  # from `clue_codes`

    @classmethod
    def of_text_alone(cls, probabilities: np.ndarray) -> Self:
        return cls(probabilities, np.empty((len(probabilities), 0)), np.zeros(len(probabilities), int))


@dataclass(frozen=True, eq=False)
class Stacker:
    units: Units
    inputs: tuple[str, ...]
    readers: dict[str, Reader]  # by clue, and by `place_reader`
    earlier_orders: EarlierOrders | None
    weights: dict[Clues, dict[str, float]]

    @property
    def clues(self) -> Clues:
        return tuple(clue for clue in CLUES if clue in self.readers)

    def clue_texts(self, clue: str, messages: pd.DataFrame) -> list[str]:
        return clue_texts(clue, messages, self.inputs, self.readers[clue].model.preparation)

    def evidence(
        self,
        messages: pd.DataFrame,
        prepared: pd.DataFrame,
        functions: np.ndarray,
        earlier_units: np.ndarray,
        out_of_fold: dict[str, np.ndarray] | None = None,
    ) -> Evidence:
        """Gathers the evidence, given the model's calibrated probabilities for the `functions`.

        `out_of_fold` stands in for the readers' answers, for messages that they have learned from.
        """
        units, columns = self.units, self.units.function_numbers
        scores = {
            "model": np.log(functions + 1e-9).astype(np.float32)[:, columns],
            "share": np.log(units.shares),
            "size": np.log(units.sizes),
        }
        named = self._named(joined(prepared))
        for level in units.levels:
            scores[f"level {level}"] = np.array([len(place) == level for place in units.places], np.float32)
            scores[f"named {level}"] = self._agreement(named, level)
            if (name := place_reader(level)) in self.readers:
                logs = out_of_fold[name] if out_of_fold else self.readers[name].logs(prepared)
                scores[name] = self._likelihood_ratios(logs, level)
        if self.earlier_orders is not None:
            scores["earlier"] = (earlier_units[:, None] == np.arange(len(columns))).astype(np.float32)
        has_clue = {}
        for clue in self.clues:
            texts = self.clue_texts(clue, messages)
            has_clue[clue] = present = np.array([*map(bool, texts)], dtype=bool)
            logs = out_of_fold[clue] if out_of_fold else np.zeros(functions.shape, np.float32)
            if not out_of_fold:
                logs[present] = self.readers[clue].logs(with_clue(prepared, texts)[present])
            scores[clue] = logs[:, columns]
            if units.levels:
                named = self._named(texts)
                scores[f"{clue} named"] = np.sum([self._agreement(named, level) for level in units.levels], 0)
        shape = len(messages), len(columns)
        return Evidence({name: np.broadcast_to(own, shape) for name, own in scores.items()}, has_clue)

    def _named(self, texts: list[str]) -> list[Place]:
        return named_places(texts, [place for places in self.units.levels.values() for place in places])

    def _agreement(self, named: list[Place], level: int) -> np.ndarray:
        """Returns 1 for a unit in the named place, -1 for one elsewhere, and 0 where either has no place."""
        theirs = self.units.place_numbers(named, level)[:, None]
        ours = self.units.place_numbers(self.units.places, level)
        return np.where(theirs == ours, np.float32(1), np.float32(-1)) * ((theirs >= 0) & (ours >= 0))

    def _likelihood_ratios(self, logs: np.ndarray, level: int) -> np.ndarray:
        """Returns how much likelier than usual each unit's place is; 0 for a unit that has none."""
        places = self.units.place_numbers(self.units.places, level)
        usual = np.bincount(places[places >= 0], np.add(self.units.sizes, 1)[places >= 0])
        return np.where(places >= 0, (logs - np.log(usual / usual.sum(), dtype=np.float32))[:, places], 0)


def place_reader(level: int) -> str:
    return f"place {level}"


def with_clue(prepared: pd.DataFrame, texts: list[str]) -> pd.DataFrame:
    """Returns messages for a clue's reader. It sees the text too, and learns what the two say together."""
    parts = {"title": texts, "body": joined(prepared)}
    return prepared.assign(
        **{part: pd.Series(own, prepared.index, dtype=object) for part, own in parts.items()}
    )
