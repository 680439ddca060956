"""Output that is complete or absent."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a scratch path; the file or folder made there replaces `target` if the block succeeds."""
    # Not `tempfile`: on Windows the output would keep that folder's rights, and be closed to colleagues.
    scratch = target.parent / f".unfinished-{secrets.token_hex(4)}"
    draft, old = scratch / "new" / target.name, scratch / "old"
    draft.parent.mkdir(parents=True)
    try:
        yield draft
        for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
            with file.open("r+b") as handle:
                os.fsync(handle.fileno())  # or a power cut could leave the new name on empty content
        if draft.is_dir() and target.is_dir():
            _move(target, old)  # no system renames onto a folder that has files
        _move(draft, target)
    finally:
        if old.exists() and not target.exists():
            _move(old, target)
        shutil.rmtree(scratch, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    """Windows refuses while another process has either open, as a virus scanner does with a new file."""
    for pause in (0.05, 0.15, 0.4, 0.9):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)
