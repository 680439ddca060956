import io
from datetime import datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from govtext_core.i18n import UserError
from govtext_core.tables import limits
from govtext_core.tables.reading import Upload, read_table
from govtext_core.tables.writing import table_bytes, workbook_bytes, write_table

SEEDED = settings(max_examples=30, derandomize=True, deadline=None, database=None)
TEXT = st.text(st.sampled_from("'=+-@\"\t\r\n,;| \0<>&_01aé路😀\u3000\ufeff"), max_size=6) | st.text(
    max_size=10
)
NAMES = st.lists(
    st.sampled_from(["=A1", "'=b", "-c", "2020", "a,b", "x;y", '"q"', "承办\n单位"]), unique=True, max_size=3
)
TYPED = (
    TEXT
    | st.integers(-(10**15) + 1, 10**15 - 1)
    | st.floats(allow_nan=False, allow_infinity=False).filter(lambda number: not number.is_integer())
    | st.booleans()
    | st.datetimes(datetime(1901, 1, 1), datetime(2100, 1, 1)).map(lambda time: time.replace(microsecond=0))
)


@st.composite
def tables(draw, cells):
    names = ["id", "title", "text", "label", "date", *draw(NAMES)]
    rows = draw(
        st.lists(st.lists(cells, min_size=len(names) - 1, max_size=len(names) - 1), min_size=1, max_size=4)
    )
    return pd.DataFrame([[f"0{at}", *row] for at, row in enumerate(rows)], columns=names, dtype=object)


def typed_cells(table):
    return [list(table), *([(type(cell), cell) for cell in row] for row in table.to_numpy().tolist())]


def again(table, suffix):
    return read_table(Upload(f"a{suffix}", table_bytes(table, suffix)))


@SEEDED
@given(tables(TEXT), st.sampled_from([".csv", ".tsv"]))
def test_text_written_and_read_is_the_same(table, suffix):
    assert typed_cells(again(table, suffix)) == typed_cells(table)


@SEEDED
@given(tables(TYPED))
def test_a_workbook_written_and_read_is_the_same(table):
    assert typed_cells(again(table, ".xlsx")) == typed_cells(table)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("names", [["1"], ["1", "2"], ["1", "predicted"], ["1", "2", "predicted"]])
def test_numbered_columns_come_back_as_a_header(orders, names, suffix):
    table = orders[["诉求内容", "承办单位", "标题"][: len(names)]].set_axis(names, axis="columns")
    assert typed_cells(again(table, suffix)) == typed_cells(table)


def test_csv_has_a_mark_and_guards_formulas():
    table = pd.DataFrame(
        {"=name": ["=1+1", " @SUM(A1)", "-2+3", "-2.5", "'=x", "it's"], "n": [1.0, np.nan] * 3}
    )
    lines = ["\ufeff'=name,n", "'=1+1,1", "' @SUM(A1),", "'-2+3,1", "-2.5,", "''=x,1", "it's,", ""]
    assert table_bytes(table, ".csv").decode().split("\r\n") == lines


def test_xlsx_as_another_reader_sees_it():
    texts = ["=1+1", "{=A1}", "http://example.org", "007", "<r><t>a</t></r>"]
    table = pd.DataFrame(
        {
            "=text": texts,
            "order": 202001050000000017,
            "score": np.array([0.9, np.nan, np.inf, 1, 0], dtype=np.float32),
            "when": pd.to_datetime(["2020-01-05 08:30+08:00", None, None, None, None]),
            "other": [time(8, 30), timedelta(hours=30), datetime(1800, 1, 1), None, pd.NA],
        }
    )
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=text", *texts]
    ]
    assert [cell.value for cell in sheet[2]][1:4] == ["202001050000000017", 0.9, datetime(2020, 1, 5, 8, 30)]
    assert [cell.value for cell in sheet[3]][2:4] == [None, None]
    assert [cell.value for cell in sheet["E"]][1:] == [
        time(8, 30),
        timedelta(hours=30),
        "1800-01-01",
        None,
        None,
    ]
    assert (sheet["A1"].font.b, sheet.freeze_panes, sheet.auto_filter.ref) == (True, "A2", "A1:E6")
    assert sheet.column_dimensions["D"].width > 19


def test_any_class_can_name_a_sheet(orders):
    names = ["a/b", "A:B", "'x'", "", "History", "长" * 40, "长" * 41, "😀" * 31]
    content = workbook_bytes(dict.fromkeys(names, orders) | {"none": orders[:0]})
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == [
        *("a_b", "A_B (2)", "x", "Sheet", "History (2)"),
        *("长" * 31, "长" * 27 + " (2)", "😀" * 15, "none"),
    ]


def test_what_xlsx_cannot_hold_is_refused_and_not_cut(tmp_path):
    with pytest.raises(UserError, match="“text”, data row 2"):
        write_table(pd.DataFrame({"text": ["short", "😀" * 20_000]}), tmp_path / "a.xlsx")
    with pytest.raises(UserError, match="1,048,575 rows"):
        write_table(pd.DataFrame({"n": range(limits.XLSX_ROWS + 1)}), tmp_path / "a.xlsx")
    with pytest.raises(UserError, match=r"must end in one of: \.xlsx"):
        write_table(pd.DataFrame({"n": [1]}), tmp_path / "a.xls")
    assert not list(tmp_path.iterdir())


def test_a_file_open_in_excel_stays_as_it_was(orders, tmp_path, monkeypatch):
    path = tmp_path / "out" / "a.CSV"
    write_table(orders, path)

    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(UserError, match="open in Excel"):
        write_table(orders[:1], path)
    pd.testing.assert_frame_equal(read_table(path), orders)
    assert list(path.parent.iterdir()) == [path]
