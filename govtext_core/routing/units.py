"""A router's classes as functions in places. The model learns the functions, so like units share examples."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from govtext_core.corpus.places import Place, units_of


class Units(BaseModel, frozen=True):
    """Each list has an entry for every unit, in the order of their names."""

    names: list[str]
    functions: list[str]  # the model's class, which is named after the first unit with that function
    places: list[Place]
    sizes: list[int]  # messages that were learned from

    @classmethod
    def of(cls, labels: pd.Series, known_places: Sequence[str] = ()) -> Self:
        sizes = labels.value_counts().sort_index()
        units, first = units_of(sizes.index, known_places), dict[tuple[str, int], str]()
        # Of two names for one function in one place, only the text can pick, so the smaller stands alone.
        largest = {units[name]: name for name in sizes.sort_values(kind="stable").index}
        functions = [
            first.setdefault((unit.function, unit.level), name)
            if unit.place and largest[unit] == name
            else name
            for name, unit in units.items()
        ]
        if len(set(functions)) < 2:  # the classes are places and nothing else
            functions = list(units)
        places = [unit.place for unit in units.values()]
        return cls(names=list(units), functions=functions, places=places, sizes=sizes.tolist())

    @classmethod
    def unrelated(cls, names: list[str], sizes: list[int]) -> Self:
        return cls(names=names, functions=names, places=[()] * len(names), sizes=sizes)

    def function_of(self, labels: pd.Series) -> pd.Series:
        return labels.map(dict(zip(self.names, self.functions, strict=True))).astype("str")

    @cached_property
    def function_numbers(self) -> np.ndarray:
        """Each unit's column among the model's classes."""
        return pd.Index(sorted(set(self.functions))).get_indexer(self.functions)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each unit's share of its function's messages, with a little given to every unit."""
        sizes = np.add(self.sizes, 2.0)
        return sizes / np.bincount(self.function_numbers, sizes)[self.function_numbers]

    @cached_property
    def levels(self) -> dict[int, list[Place]]:
        """The places of each level at which there is a choice, such as districts (1) and streets (2)."""
        found = {
            level: sorted({place[:level] for place in self.places if len(place) >= level})
            for level in range(1, max(map(len, self.places)) + 1)
        }
        return {level: places for level, places in found.items() if len(places) > 1}

    def place_numbers(self, places: Sequence[Place], level: int) -> np.ndarray:
        """Returns where each of these lies among `levels[level]`, or -1."""
        numbers = {place: number for number, place in enumerate(self.levels[level])}
        return np.array([numbers.get(place[:level], -1) for place in places], dtype=int)

    def shared(self) -> list[list[str]]:
        """Returns the units of each function that is done in several places, the largest function first."""
        table = pd.DataFrame({"name": self.names, "size": self.sizes}).groupby(self.functions)
        members = table["name"].agg(list)[table["size"].sum().sort_values(ascending=False).index]
        return [names for names in members if len(names) > 1]
