"""The results that are computed from a corpus, each a folder. Any of them can be computed again."""

import hashlib
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from govtext_core.workspace.store import Workspace

# For each corpus. A session of exploring makes a few dozen results, and a corpus's copies are the largest.
MOST_RESULTS, MOST_BYTES = 100, 1_000_000_000


@cache
def code_version() -> str:
    """Return a digest of the package's source, so that no result outlives the code that made it."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:8]


def result_folder(workspace: Workspace, corpus_id: str, key: str) -> Path:
    """Return the folder for the result with this key. If it exists, it counts as just used."""
    folder = workspace.corpus_folder(corpus_id) / "cache" / hashlib.sha256(key.encode()).hexdigest()[:16]
    with suppress(OSError):
        os.utime(folder)
    return folder


def prune(newest: Path) -> None:
    """Remove the results beside this one that were used longest ago, until the rest fit the bounds."""
    with suppress(FileNotFoundError):  # another process is pruning too
        others = [folder for folder in newest.parent.glob("[!.]*") if folder != newest]
        others.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
        size = _bytes(newest)
        for count, folder in enumerate(others, 2):
            size += _bytes(folder)
            if count > MOST_RESULTS or size > MOST_BYTES:
                _remove(folder)


def _remove(folder: Path) -> None:
    """Rename it first, so that no half of a result is left under its name if a file of it is open."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_name(f"{folder.name}-old")))


def _bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*"))
