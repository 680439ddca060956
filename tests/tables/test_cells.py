import time
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from govtext_core.i18n import UserError
from govtext_core.tables.cells import as_labels, as_message, as_text, as_times, label_key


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
        "2020年1月5日 下午3点30分",
        "2020年01月05日15时30分00秒",
        "2020/1/5 15：30",
        "Jan 5, 2020 3:30 PM",
        "Sun Jan 05 15:30:00 +0800 2020",
        "20200105153000",
        43835.645833333,
    ],
    "2020-01-05 00:10": ["2020/1/5 12:10 AM"],
    "NaT": ["", None, "null", "不详", "2020-02-30", "2020-01-05 25:61", "0000-00-00", 12, "长" * 999],
}


def test_times_written_in_many_ways_in_one_column():
    cells = [cell for cells in WRITTEN.values() for cell in cells]
    expected = [str(pd.Timestamp(meant)) for meant, cells in WRITTEN.items() for _ in cells]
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


def test_a_local_offset_keeps_the_time_as_written_and_empty_columns_pass():
    assert as_times(pd.Series([pd.Timestamp("2020-01-05 08:30+08:00")]))[0] == datetime(2020, 1, 5, 8, 30)
    assert as_times(pd.Series([], dtype=object)).empty
    assert as_labels(pd.Series([], dtype=object)).empty


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone")
@pytest.mark.parametrize(
    ("zone", "winter", "summer"),
    [
        ("CST-8", "2020-01-01 07:00", "2020-07-01 07:00"),
        ("CET-1CEST", "2020-01-01 00:00", "2020-07-01 01:00"),
    ],
)
def test_utc_is_read_in_the_computers_zone(zone, winter, summer, monkeypatch):
    in_utc = ["2019-12-31T23:00:00Z", "2019-12-31 23:00:00.000+00:00", "Tue Dec 31 23:00:00 +0000 2019"]
    in_utc += ["2019-12-31 23:00 UTC", "20191231T230000Z", 1577833200, 1577833200000]
    as_written = ["2019-12-31T23:00:00+08:00", "2019-12-31 23:00:00", 43830.958333333]
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        times = as_times(pd.Series([*in_utc, "2020-06-30T23:00:00Z", *as_written]))
        aware = as_times(pd.Series([pd.Timestamp(in_utc[0])]))
    time.tzset()
    expected = [winter] * 7 + [summer] + ["2019-12-31 23:00"] * 3
    assert [*times, *aware] == [*map(pd.Timestamp, [*expected, winter])]


def test_the_user_settles_only_what_the_column_leaves_open():
    open_to_both = pd.Series(["01/02/2020", "03.04.2020"])
    assert as_times(open_to_both, day_first=True).dt.month.tolist() == [2, 4]
    assert as_times(open_to_both, day_first=False).dt.month.tolist() == [1, 4]
    assert as_times(pd.Series(["01/02/2020", "13/02/2020"]), day_first=False)[0].month == 2


@pytest.mark.parametrize(
    "spellings",
    [
        ["水务局、交通局", "交通局#水务局", "水务局,交通局", "交通局； 水务局；", '["交通局", "水务局"]'],
        ["交通局", '["交通局"]', "['交通局']", '["\\u4ea4\\u901a\\u5c40"]', "交通局、"],
        ["Parks; Water", "Water/Parks", "['Water', 'Parks']", "water | parks"],
        ["Señalización", "Senalizacion", "SEÑALIZACION", "Sen\u0303alizacio\u0301n"],
        ["3", "[3]"],
        ["", "[]", '[""]'],
    ],
)
def test_spellings_of_one_class(spellings):
    assert set(as_labels(pd.Series([spellings[0], *spellings]))) == {spellings[0]}


def test_marks_that_belong_to_a_name_are_kept():
    names = ["C", "C#", "C++", "1/2", "2/1", "[急]城管局", "城管局", "博义、盐灶指挥部", "[01]"]
    assert as_labels(pd.Series(names)).tolist() == names


@pytest.mark.parametrize(
    "stored",
    [
        "<p style=\"margin:0;font-family:'宋体'\"><span lang=ZH>路灯坏了</span> A&amp;B&nbsp;<br/></p>",
        "&#36335;&#x706F;坏了 A&#38;B",
        "&lt;p&gt;路灯坏了&amp;nbsp;A&amp;amp;B&lt;/p&gt;",
        "<!DOCTYPE html><style>p {top:0}</style><!-- <b>x</b> --><DIV>路<B>灯</B>坏了 A&B<o:p></o:p></DIV>",
        '<img src="a.png?b=1&c=2" alt="a>b" hidden>路灯坏了 <a href=/x>A&B</a>',
    ],
)
def test_html_leaves_the_words(stored):
    assert as_message(pd.Series([stored, None])).tolist() == ["路灯坏了 A&B", ""]


def test_paragraphs_stay_apart_and_plain_text_stays_whole():
    assert as_message(pd.Series(["<p>No water</p>\n<p>since<br>May</p>"]))[0] == "No water\nsince\nMay"
    plain = ["a<b and c>d", "《实施<城乡规划法>办法》", "水压<0.1 & 浊度>5", "I <3 R&D; AT&T", "<a@b.cn>"]
    plain += ["gov.cn/?a=1&copy=2&not=3", "<!-- 没写完", "<!--" * 20_000, '<a b="' * 20_000]
    assert as_message(pd.Series(plain)).tolist() == plain
