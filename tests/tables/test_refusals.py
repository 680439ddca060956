import io
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from govtext_core.i18n import UserError
from govtext_core.tables import limits
from govtext_core.tables.formats.grids import check_size
from govtext_core.tables.reading import Upload, read_table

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


@pytest.mark.parametrize("rows", [600_000, 1_000_000])
def test_a_year_of_a_hotline_is_within_the_limits(rows):
    columns, row_bytes = 40, 1500  # a message, a reply and many short cells
    check_size("year.csv", rows, columns)
    assert rows * row_bytes < limits.MAX_FILE_BYTES and rows <= limits.XLSX_ROWS
    assert rows * (row_bytes + 45 * columns) < limits.MAX_UNPACKED_BYTES  # with the XML around each cell


def edited(content, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as archive,
        zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in archive.namelist():
            copy.writestr(name, archive.read(name).replace(old, new))
    return changed.getvalue()


def with_long_string(workbook, uses):
    """2,000 rows, of which so many hold one string of a megabyte. It is stored once."""
    rows = [ROWS[0], *[["LONG", "works"]] * uses, *[["short", "water"]] * (2000 - uses)]
    return edited(workbook({"a": rows}).content, b"LONG", b"word," * 200_000)


def test_a_long_string_that_few_cells_share_is_read(workbook):
    table = read_table(Upload("a.xlsx", with_long_string(workbook, uses=2)))
    assert table["text"].map(len).value_counts().to_dict() == {5: 1998, 10**6: 2}


CAPPED = """
import resource, sys
from govtext_core.tables.reading import read_table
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
    (tmp_path / "far.xlsx").write_bytes(edited(workbook({"a": ROWS}).content, b'r="B3"', b'r="XFD1048576"'))
    (tmp_path / "wide.csv").write_text("a," * 100_000)
    (tmp_path / "spans.xls").write_text("<table><tr><td colspan=999999999>a</td></tr></table>")
    (tmp_path / "merged.xls").write_text(
        f"<table><tr><td rowspan=2000>{'a' * 10**6}</td><td>b</td></tr>{'<tr><td>b</td></tr>' * 2000}</table>"
    )
    repeated = with_long_string(workbook, uses=2000)
    (tmp_path / "repeated.xlsx").write_bytes(repeated)
    (tmp_path / "spelled.xlsx").write_bytes(edited(repeated, b't="s"><v>', b"t = 's'><!-- --><v>"))

    causes = {
        "huge.csv": "larger than",
        "packed.xlsx": "unpacks",
        "far.xlsx": "cells",
        "wide.csv": "columns",
        "spans.xls": "columns",
        "merged.xls": "merged across",
        "repeated.xlsx": "unpacks",
        "spelled.xlsx": "unpacks",
    }
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in causes)]
    lines = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120).stdout
    for line, (name, cause) in zip(lines.splitlines(), causes.items(), strict=True):
        assert name in line
        assert cause in line
