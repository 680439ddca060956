"""A file that a user has chosen, as bytes or as lines of text."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import filterfalse
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple

import charset_normalizer

from govtext_core.i18n import N_, UserError
from govtext_core.progress import Progress
from govtext_core.tables import limits


class Upload(NamedTuple):
    name: str
    content: bytes


Source = str | Path | Upload

DELIMITED = (".csv", ".tsv", ".txt")
JSON = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", *DELIMITED, *JSON, ".html", ".htm")

# cp950 is Big5 as Windows writes it. Naming ASCII lets the search end as soon as UTF-8 fits.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030", "cp950", "cp1252"]


class InputFile:
    """A file whose kind and size have been checked. Each reading starts from its beginning."""

    def __init__(self, source: Source, progress: Progress) -> None:
        self._source, self._progress = source, progress
        self.name = file = source.name if isinstance(source, Upload) else PurePath(source).name
        if not isinstance(source, Upload) and Path(source).is_dir():
            raise UserError("“{file}” is a folder; choose a file in it.", file=source)
        with self._opened() as stream:
            self.size = stream.seek(0, io.SEEK_END)
        if not file.lower().endswith(SUFFIXES):
            raise UserError(
                "“{file}” is not a kind of file that can be read; use one of: {endings}.",
                file=file,
                endings=" ".join(SUFFIXES),
            )
        if self.size > limits.MAX_FILE_BYTES:
            limit = limits.MAX_FILE_BYTES // limits.MEGABYTE
            raise UserError("“{file}” is larger than {limit:,} MB.", file=file, limit=limit)
        if self.size == 0:
            raise UserError("“{file}” is empty.", file=file)
        progress(N_("Reading the file"))

    def content(self, size: int = -1) -> bytes:
        with self._opened() as stream:
            return stream.read(size)

    def lines(self) -> Iterator[str]:
        """Yield the decoded lines with their own endings, and without a byte-order mark."""
        with self._opened() as stream, io.TextIOWrapper(stream, self._encoding, newline="") as text:
            try:
                yield text.readline().removeprefix("\ufeff")
                while lines := text.readlines(2**16):
                    yield from lines
                    self._progress(N_("Reading the file"), stream.tell() / self.size)
            except UnicodeError as error:
                raise self._not_text() from error

    @cached_property
    def _encoding(self) -> str:
        evidence = bytearray()
        with self._opened() as stream:
            for stretch in filterfalse(bytearray.isascii, _stretches(stream)):
                evidence += stretch
                if len(evidence) > limits.MEGABYTE:
                    break
        # Under any threshold, real messages full of tabs and exclamation marks can be refused as noise.
        # The encoding that an exported page declares is often not the one it has.
        matches = charset_normalizer.from_bytes(
            bytes(evidence), cp_isolation=_ENCODINGS, steps=20, threshold=math.inf, preemptive_behaviour=False
        )
        if not matches:
            raise self._not_text()
        # They come in order of how tidy the text looks, but other text is hardly ever valid UTF-8 by chance.
        return max(matches, key=lambda match: match.encoding == "utf_8").encoding

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        source = self._source
        try:
            with (
                io.BytesIO(source.content) if isinstance(source, Upload) else Path(source).open("rb") as file
            ):
                yield file
        except FileNotFoundError as error:
            raise UserError("There is no file “{file}”.", file=str(source)) from error
        except OSError as error:
            raise UserError(
                "“{file}” cannot be opened: {reason}.", file=self.name, reason=error.strerror or error
            ) from error

    def _not_text(self) -> UserError:
        return UserError(
            "“{file}” is damaged, or is not text in UTF-8, UTF-16, GBK, Big5 or Windows-1252; "
            "save it again as xlsx or as CSV UTF-8.",
            file=self.name,
        )


def _stretches(stream: BinaryIO) -> Iterator[bytearray]:
    """Cut the bytes at even offsets after a blank, a comma or the like, where no character is split."""
    stretch = bytearray()
    while block := stream.read(1024):
        stretch += block
        if block[-1] < ord("0"):
            yield stretch
            stretch = bytearray()
    yield stretch
