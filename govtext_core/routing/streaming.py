"""Routing from file to file. From CSV to CSV, memory does not grow with the number of rows."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.router import Router
from govtext_core.tables.batches import Batches, on_disk
from govtext_core.tables.reading import Source, read_batches
from govtext_core.tables.roles import Roles
from govtext_core.tables.writing import check_output, output, write_batches

_READING = 0.15  # of the work


def predict_files(
    router: Router,
    *sources: Source,
    out: str | Path,
    progress: Progress = SILENT,
    on_read: Callable[[Corpus], None] = lambda sample: None,
    **named: Any,
) -> int:
    """Write what `router.predict(router.read(...))` gives, and count its rows.

    `on_read` is shown a sample of the rows, under their roles, before any is routed.
    """
    check_output(out := Path(out), sources)
    # The cells wait beside the output, in a file that has no name and so outlives no kill.
    with output(out) as draft, tempfile.TemporaryFile(dir=draft.parent) as waiting:
        keep = partial(on_disk, waiting)
        table, left_out = read_batches(*sources, keep=keep, progress=progress.part(0, _READING))
        table.sample.attrs["sheets_left_out"] = left_out
        on_read(sample := router.corpus_of(table.sample, **named))
        write_batches(_routed(router, table, sample.roles, progress.part(_READING, 1)), draft)
    return table.rows


def _routed(router: Router, table: Batches, roles: Roles, progress: Progress) -> Iterator[pd.DataFrame]:
    done = 0
    for batch in table:
        step = progress.part(done / table.rows, (done := done + len(batch)) / table.rows)
        yield router.predict(Corpus(batch, roles), step)
