from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from govtext_core.i18n import UserError
from govtext_core.tables.cells import as_labels, as_text, as_times, label_key


@pytest.mark.parametrize(
    ("cells", "dtype", "expected"),
    [
        ([" a\u3000", "null", "NULL", "NA", "None", None], "str", ["a", "", "", "NA", "None", ""]),
        (["007", "12.0", "1.50", "#N/A", "a\0"], "str", ["007", "12", "1.50", "", "a"]),
        ([12.0, 1.5, np.nan], float, ["12", "1.5", ""]),
        ([0.9, 2], "float32", ["0.9", "2"]),
        ([202001050000000017, None], "Int64", ["202001050000000017", ""]),
        ([1, True, 2.0, "x", None, pd.NaT], object, ["1", "True", "2", "x", "", ""]),
        ([202001050000000017, None], object, ["202001050000000017", ""]),
        (["b", None], "category", ["b", ""]),
        (["2020-01-05 00:00", "2020-01-05 08:30", None], "M8[s]", ["2020-01-05", "2020-01-05 08:30:00", ""]),
        ([], object, []),
    ],
)
def test_text(cells, dtype, expected):
    column = pd.Series(cells, dtype=dtype, index=[7] * len(cells))
    before = column.copy()
    pd.testing.assert_series_equal(as_text(column), pd.Series(expected, dtype="str", index=column.index))
    pd.testing.assert_series_equal(column, before)


def test_labels_take_their_commonest_spelling():
    column = pd.Series(
        ["ＩＴ部", "IT部", "it 部", "IT部", "市 教育局", "市教育局", " ", "null", "NA", 1, "1.0", "１"]
    )
    assert as_labels(column).tolist() == ["IT部"] * 4 + ["市教育局"] * 2 + ["", "", "NA", "1", "1", "1"]


def test_label_keys_join_only_what_is_the_same():
    assert label_key("環境 保護") == label_key("环境保护")
    assert len({label_key(name) for name in ["1", "01", "1.1", "1.10", "10", "ano", "año"]}) == 7


WRITTEN = {
    "2020-01-05": [
        "2020/1/5",
        "2020.01.05",
        "2020年1月5日",
        "２０２０年１月５号",
        "20200105",
        20200105,
        43835,
        "109/01/05",
    ],
    "2020-01-05 00:00": ["5 Jan 2020", "January 5th, 2020", "5 de enero de 2020", "05-Jan-20", "20年1月5日"],
    "2020-01-05 15:30": [
        datetime(2020, 1, 5, 15, 30),
        "2020-01-05T15:30:00+08:00",
        "2020-01-05T15:30:00.000Z",
        "2020年1月5日 下午3点30分",
        "2020年01月05日15时30分00秒",
        "2020/1/5 15：30",
        "Jan 5, 2020 3:30 PM",
        "Sun Jan 05 15:30:00 +0000 2020",
        "20200105153000",
        43835.645833333,
        1578238200,
        1578238200000,
    ],
    "2020-01-05 00:10": ["2020/1/5 12:10 AM"],
    "NaT": ["", None, "null", "不详", "2020-02-30", "2020-01-05 25:61", "0000-00-00", 12, "长" * 999],
}


def test_times_written_in_many_ways_in_one_column():
    cells = [cell for cells in WRITTEN.values() for cell in cells]
    expected = [str(pd.Timestamp(time)) for time, cells in WRITTEN.items() for _ in cells]
    times = as_times(pd.Series(cells, index=range(len(cells), 0, -1)))
    assert times.dtype == "datetime64[us]"
    assert list(zip(cells, map(str, times), strict=True)) == list(zip(cells, expected, strict=True))


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["01/02/2020", "13/02/2020"], "2020-02-01"),
        (["01/02/2020", "02/13/2020"], "2020-01-02"),
        (["1/2/20", "2/13/20"], "2020-01-02"),
        (["20-01-02", "20-01-25"], "2020-01-02"),
        (["01.02.2020"], "2020-02-01"),
        (["03/03/2020"], "2020-03-03"),
    ],
)
def test_the_column_settles_day_and_month(cells, first):
    assert as_times(pd.Series(cells))[0] == pd.Timestamp(first)


@pytest.mark.parametrize("others", [["2020-01-30"], ["13/01/2020", "01/13/2020"]])
def test_a_date_that_could_be_either_is_refused(others):
    with pytest.raises(UserError, match=r"“date”, “01/02/2020” \(data row 2\)"):
        as_times(pd.Series(["", "01/02/2020", *others], name="date"))


def test_time_zones_are_dropped_and_empty_columns_pass():
    assert as_times(pd.Series([pd.Timestamp("2020-01-05 08:30+08:00")]))[0] == datetime(2020, 1, 5, 8, 30)
    assert as_times(pd.Series([], dtype=object)).empty
    assert as_labels(pd.Series([], dtype=object)).empty
