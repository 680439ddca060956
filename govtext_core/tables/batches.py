"""A table in pieces, so that one set of rules reads a file whole or in constant memory."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import IO

import pandas as pd
import pyarrow as pa

from govtext_core.tables.profiles import sampled_rows


class Batches:
    """A table as a series of smaller ones with the same columns. It can be iterated any number of times."""

    def __init__(self, pieces: Callable[[], Iterable[pd.DataFrame]]) -> None:
        self._pieces = pieces

    @classmethod
    def of(cls, *tables: pd.DataFrame) -> "Batches":
        return cls(lambda: tables)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return (batch for batch in self._pieces() if len(batch))

    def map(self, change: Callable[[pd.DataFrame], pd.DataFrame]) -> "Batches":
        """Nothing is stored: `change` runs each time that a batch is wanted."""
        return Batches(lambda: map(change, self))

    @cached_property
    def rows(self) -> int:
        return sum(map(len, self))

    @cached_property
    def columns(self) -> pd.Index:
        return self.head(1).columns

    @cached_property
    def sample(self) -> pd.DataFrame:
        """The rows from which the whole table's column roles would be guessed."""
        wanted, taken = sampled_rows(self.rows), []
        for batch in self:
            taken.append(batch.take(wanted[(wanted >= 0) & (wanted < len(batch))]))
            wanted -= len(batch)
        return pd.concat(taken, ignore_index=True)

    def head(self, rows: int) -> pd.DataFrame:
        taken = []
        for batch in self:
            taken.append(batch.head(rows))
            if (rows := rows - len(batch)) <= 0:
                break
        return Batches.of(*taken).whole()

    def tail(self, rows: int) -> pd.DataFrame:
        last: list[pd.DataFrame] = []
        for batch in self:
            last = [pd.concat([*last, batch.tail(rows)]).tail(rows)]
        return Batches.of(*last).whole()

    def whole(self) -> pd.DataFrame:
        return pd.concat(list(self) or [pd.DataFrame()])


# Where batches wait between one pass over them and the next.
Keep = Callable[[Iterable[pd.DataFrame]], Batches]


def in_memory(batches: Iterable[pd.DataFrame]) -> Batches:
    return Batches.of(*batches)


def on_disk(file: IO[bytes], batches: Iterable[pd.DataFrame]) -> Batches:
    """Append tables of text to an open file, from which they come back far faster than from CSV."""
    places = [
        (file.seek(0, io.SEEK_END), file.write(pa.ipc.serialize_pandas(batch, nthreads=1)))
        for batch in batches
    ]

    def stored() -> Iterator[pd.DataFrame]:
        for start, size in places:
            file.seek(start)
            yield pa.ipc.deserialize_pandas(file.read(size), use_threads=False)

    return Batches(stored)
