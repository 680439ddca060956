"""What a message may carry beside its text: a closing request, further columns, an order's number."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from govtext_core.corpus.follow_ups import quoted_numbers
from govtext_core.tables.cells import as_text, label_key
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation

REQUEST, INPUTS = "request", "inputs"
CLUES = (REQUEST, INPUTS)
_NO_VALUE = {"", "-", "--", "—", "/", "无", "空", "未知", "n/a", "#n/a", "null", "none"}
_COLUMN_MARKS = 0xE000  # private characters, which tell a 1 or a 是 in one column from that in another


def clue_texts(
    clue: str, messages: pd.DataFrame, inputs: Sequence[str], preparation: Preparation
) -> list[str]:
    """Returns this clue of each message as written, normalised; "" where a message lacks it."""
    if clue == REQUEST:
        return preparation.addressees(messages["body"].tolist())
    columns = [
        [
            f"{chr(_COLUMN_MARKS + number)}{value} " if value.lower() not in _NO_VALUE else ""
            for value in as_text(messages[column]).tolist()
        ]
        for number, column in enumerate(input_columns(messages.columns, inputs))
        if column is not None
    ]
    return normalise(list(map("".join, zip(*columns, strict=True)))) if columns else [""] * len(messages)


def clue_codes(has_clue: Mapping[str, np.ndarray], count: int) -> np.ndarray:
    """Returns a number for each message that says which clues it has: 1 for a request, plus 2 for inputs."""
    return sum((2 ** CLUES.index(clue) * present for clue, present in has_clue.items()), np.zeros(count, int))


def input_columns(columns: pd.Index, inputs: Sequence[str]) -> list[str | None]:
    """Returns each input's column in another file, whatever its case and padding, or None."""
    spellings = {label_key(str(column)): column for column in columns}
    return [name if name in columns else spellings.get(label_key(name)) for name in inputs]


class EarlierOrders(NamedTuple):
    """Where the orders that were learned from went. Their numbers are kept as digests."""

    digests: np.ndarray  # sorted
    units: np.ndarray

    @classmethod
    def of(cls, numbers: pd.Series, units: np.ndarray) -> Self:
        digests = _digests(numbers)
        order = np.argsort(digests)
        return cls(digests[order], units[order].astype(np.int32))

    def quoted_by(self, messages: pd.DataFrame, own_numbers: pd.Series | None) -> np.ndarray:
        """Returns the unit of the first of these orders that each message quotes, or -1."""
        quoted, units = quoted_numbers(messages), np.full(len(messages), -1)
        if own_numbers is not None:
            quoted = quoted[quoted != as_text(own_numbers).to_numpy()[quoted.index]]
        digests = _digests(quoted)
        places = self.digests.searchsorted(digests).clip(max=len(self.digests) - 1)
        known = np.flatnonzero(self.digests[places] == digests)[::-1]  # so that the first is written last
        units[quoted.index[known]] = self.units[places[known]]
        return units


def _digests(numbers: pd.Series) -> np.ndarray:
    return pd.util.hash_array(numbers.to_numpy(dtype=object), categorize=False)
