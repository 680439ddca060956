"""Output that is complete or absent."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_SCRATCH = ".unfinished-"
_NEW, _OLD, _LOCK = "new", "old", "lock"


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a scratch path; the file or folder made there replaces `target` if the block succeeds."""
    clear_unfinished(target.parent)
    # Not `tempfile`: on Windows the output would keep that folder's rights, and be closed to colleagues.
    scratch = target.parent / f"{_SCRATCH}{secrets.token_hex(4)}"
    scratch.mkdir(parents=True)
    try:
        with FileLock(scratch / _LOCK):  # the system frees it however this process ends
            (draft := scratch / _NEW / target.name).parent.mkdir()
            yield draft
            for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
                with file.open("r+b") as handle:
                    os.fsync(handle.fileno())  # or a power cut could leave the new name on empty content
            if draft.is_dir() and target.is_dir():
                _move(target, scratch / _OLD)  # no system renames onto a folder that has files
            _move(draft, target)
    finally:
        _discard(scratch)


def clear_unfinished(folder: Path, recursive: bool = False) -> None:
    """Remove the drafts that killed processes left in a folder, since they hold messages."""
    for parent, names, _ in os.walk(folder):
        for scratch in (Path(parent, name) for name in names if name.startswith(_SCRATCH)):
            # The lock times out, which is an OSError, while the draft's writer lives.
            with suppress(OSError):
                if (scratch / _NEW).is_dir() and not scratch.is_symlink():  # made only once the lock is held
                    (lock := FileLock(scratch / _LOCK)).acquire(blocking=False)
                    lock.release()  # Windows removes no open file
                    _discard(scratch)
        if not recursive:
            return


def _discard(scratch: Path) -> None:
    """Remove a scratch folder, after putting back an old folder whose replacement never arrived."""
    for draft in (scratch / _NEW).glob("*"):
        if (scratch / _OLD).exists() and not (target := scratch.parent / draft.name).exists():
            _move(scratch / _OLD, target)
    shutil.rmtree(scratch, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    """Rename, and wait if need be: Windows refuses while a virus scanner has the new file open."""
    for pause in (0.05, 0.15, 0.4, 0.9):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)
