"""Output that is complete or absent."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SCRATCH_PREFIX = ".unfinished-"


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a scratch path; the file or folder made there replaces `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=target.parent) as scratch:
        draft = Path(scratch, "new", target.name)
        draft.parent.mkdir()
        yield draft
        for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
            with file.open("r+b") as handle:
                os.fsync(handle.fileno())  # or a power cut could leave the new name on empty content
        if draft.is_dir() and target.is_dir():
            target.rename(Path(scratch, "old"))  # no system renames onto a folder that has files
        draft.replace(target)
