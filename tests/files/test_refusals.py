import io
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from govtext_core.corpus import limits
from govtext_core.corpus.reading import Upload, read_table
from govtext_core.i18n import UserError

HERE = Path(__file__).parent
ROWS = [["text", "label"], ["The lamp is out", "works"], ["No water today", "water"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\xef\xbb\xbf\r\n , \r\n", "no rows"),
        ("a.csv", b"text,label\r\n", "no rows"),
        ("a.json", b"[]", "no rows"),
        ("a.docx", b"PK", "not a kind of file"),
        ("a.csv", bytes(range(256)) * 9, "not text"),
        ("a.xls", b"<html><body>Please sign in</body></html>", "no table"),
        ("a.xls", b"<table><tr><td>text</td></tr><tr><td>cut o", "cut off"),
        ("a.xls", (HERE / "merged.xls").read_bytes()[:2000], "cut off"),
        ("a.xlsx", (HERE / "password.xlsx").read_bytes(), "has a password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files(name, content, cause):
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read_table(Upload(name, content))


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(UserError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="is a folder"):
        read_table(tmp_path)


def test_a_workbook_cut_off_anywhere(workbook):
    content = workbook({"a": ROWS}).content
    for end in range(4, len(content), 97):
        with pytest.raises(UserError, match="cut off"):
            read_table(Upload("a.xlsx", content[:end]))


def test_a_damaged_workbook_is_refused_or_read_right(workbook):
    content, chance, read = workbook({"a": ROWS}).content, random.Random(0), []
    for _ in range(60):
        damaged = bytearray(content)
        damaged[chance.randrange(4, len(content))] ^= 0xFF
        with suppress(UserError):
            read.append(read_table(Upload("a.xlsx", bytes(damaged))).to_numpy().tolist())
    assert len(read) < 30
    assert all(rows == ROWS[1:] for rows in read)


def test_a_body_of_a_megabyte_is_within_the_limits():
    assert (
        len(read_table(Upload("a.csv", b"text,label\n" + b"word " * 2**18 + b",a\n"))["text"][0]) == 5 * 2**18
    )


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILE_BYTES", 20, "larger than"),
        ("MAX_ROWS", 1, "1 rows"),
        ("MAX_COLUMNS", 1, "1 columns"),
        ("MAX_CELLS", 3, "3 cells"),
        ("MAX_CELL_CHARACTERS", 14, "Row 2 .*14 characters"),
    ],
)
def test_each_limit_binds_text_and_workbooks(monkeypatch, workbook, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    for upload in (Upload("a.csv", "\n".join(map(",".join, ROWS)).encode()), workbook({"a": ROWS})):
        with pytest.raises(UserError, match=cause):
            read_table(upload)


CAPPED = """
import resource, sys
from govtext_core.corpus.reading import read_table
from govtext_core.i18n import UserError
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 100 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_refusals_need_little_memory_and_time(tmp_path, workbook):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    with (
        zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(120):
            part.write(b" " * limits.MEGABYTE)
    with (
        zipfile.ZipFile(io.BytesIO(workbook({"a": ROWS}).content)) as small,
        zipfile.ZipFile(tmp_path / "far.xlsx", "w") as far,
    ):
        for name in small.namelist():
            far.writestr(name, small.read(name).replace(b'r="B3"', b'r="XFD1048576"'))
    (tmp_path / "wide.csv").write_text("a," * 100_000)
    (tmp_path / "spans.xls").write_text("<table><tr><td colspan=999999999>a</td></tr></table>")

    causes = {
        "huge.csv": "larger than",
        "packed.xlsx": "unpacks",
        "far.xlsx": "cells",
        "wide.csv": "columns",
        "spans.xls": "columns",
    }
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in causes)]
    lines = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120).stdout
    for line, (name, cause) in zip(lines.splitlines(), causes.items(), strict=True):
        assert name in line
        assert cause in line
