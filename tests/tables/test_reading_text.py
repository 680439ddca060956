import csv
import json

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from govtext_core.i18n import UserError
from govtext_core.tables.reading import Upload, read_table
from govtext_core.tables.roles import Roles, guess_roles


def read(text, name="a.csv", encoding="utf-8"):
    return read_table(Upload(name, text.encode(encoding)))


def plain(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030"])
def test_encodings(orders, encoding):
    assert_frame_equal(read(plain(orders), encoding=encoding), orders)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "內容,承辦機關\n巷口的路燈壞了三天，請儘快修理。,工務局\n請問健保卡遺失如何補辦？,衛生局\n"),
        ("cp1252", "texto,categoría\n¿Cuándo recogen la basura de mi calle?,Limpieza\nNo hay señal,Vías\n"),
        (
            "gbk",
            "内容,部门\n路灯坏了！！！！！！！！！！！！\t\t\t\t,城管局\n没有水！！！！！！！！,水务局\n",
        ),
    ],
)
def test_short_files_in_older_encodings(encoding, text):
    assert plain(read(text, encoding=encoding)) == text


SAVED_AS = {
    "tabs": lambda table: plain(table, sep="\t"),
    "semicolons": lambda table: plain(table, sep=";"),
    "declared separator": lambda table: "sep=;\r\n" + plain(table, sep=";"),
    "crlf": lambda table: plain(table, lineterminator="\r\n"),
    "all quoted": lambda table: plain(table, quoting=csv.QUOTE_ALL),
    "space after commas": lambda table: plain(table, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "title": lambda table: "一月热线工单\n\n" + plain(table),
    "padded title": lambda table: "一月热线工单,,,,\n填报单位：热线中心,,,日期：2020-02-01,\n" + plain(table),
    "export details": lambda table: "导出时间,2020-02-01\n部门,全部\n" + plain(table),
    "group names": lambda table: "工单信息,,诉求,,办理情况\n" + plain(table),
    "two header rows": lambda table: (
        "工单编号,受理时间,诉求,,承办单位\n,,标题,诉求内容,\n" + plain(table, header=False)
    ),
    "padded names": lambda table: plain(table.rename(columns=" {}\u3000".format)),
    "empty rows": lambda table: plain(table[:2]) + "\n , ,,,\n" + plain(table[2:], header=False) + ",,,,\n\n",
    "empty last column": lambda table: plain(table.assign(**{"": ""})),
    "pasted together": lambda table: plain(table[:3]) + "\ufeff" + plain(table[3:]),
    "subtotals": lambda table: (
        plain(table[:2])
        + "小　计,2,,,\n"
        + plain(table[2:3], header=False)
        + ",,小计：1条,,市教育局\n"
        + plain(table[3:], header=False)
        + "3,,,,市教育局 汇总\n一月合计（件）,6,,,\n,,以上共6件,,\n,,Grand Total,6,100%\n"
    ),
    "totals and notes": lambda table: plain(table) + "合计,6,,,\n注：不含无效工单\n",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_ways_of_saving_give_the_same_table(orders, way):
    assert_frame_equal(read(SAVED_AS[way](orders)), orders)


def test_details_above_a_table_as_narrow_as_they_are():
    table = read("Exported by,Ana\nDate,2020-02-01\ntext,label\nThe lamp is out,works\nNo water,water\n")
    assert table.to_dict("list") == {"text": ["The lamp is out", "No water"], "label": ["works", "water"]}


@pytest.mark.parametrize("columns", [slice(None), slice(3, None), slice(3, 4)])
def test_no_header_keeps_the_first_row(orders, columns):
    table = orders.iloc[:, columns]
    numbers = [str(number + 1) for number in range(table.shape[1])]
    assert_frame_equal(read(plain(table, header=False)), table.set_axis(numbers, axis="columns"))


def test_a_class_that_could_be_a_column_name_makes_no_header():
    rows = (
        "bins not emptied,complaint\nthanks for the help,other\nroad is flooded,complaint\nnice park,other\n"
    )
    assert plain(read(rows), header=False) == rows


def test_a_terse_first_message_is_not_more_of_the_header():
    text = "标题,内容,类型\n问题,咨询,建议\n路灯,路灯坏了三天,投诉\n"
    assert plain(read(text)) == text


def test_unfamiliar_names_are_still_a_header(orders):
    renamed = orders.set_axis(["BH", "SLSJ", "BT", "NR", "CBDW"], axis="columns")
    assert_frame_equal(read(plain(renamed)), renamed)


@pytest.mark.parametrize("options", [{}, {"index_label": False}])
def test_unnamed_index(orders, options):
    table = read(plain(orders, index=True, **options))
    assert table.pop("1").tolist() == list("012345")
    assert_frame_equal(table, orders)


def test_repeated_names_become_unique():
    assert list(read("内容,内容,内容 (2),部门\n甲,乙,丙,丁\n")) == ["内容", "内容 (3)", "内容 (2)", "部门"]


def test_cells_are_not_interpreted():
    cells = ["NA", "None", "null", "007", "1.50", " padded ", "", "TRUE"]
    assert read("text,label\n" + "".join(f"x,{cell}\n" for cell in cells))["label"].tolist() == cells


@pytest.mark.parametrize(("name", "header"), [("a.csv", "text\n"), ("a.txt", "text\n"), ("a.txt", "")])
def test_one_message_a_line(name, header):
    lines = ["The lamp is out, again", "No water today", "Noise, dust, and more noise", "Thanks, all is well"]
    assert read(header + "\n".join(lines), name).iloc[:, 0].tolist() == lines


def test_an_export_that_never_quotes():
    texts = ['"Best" park in town', '"Never closed', "plain"]
    assert (
        read("text\tlabel\n" + "".join(f"{text}\ta\n" for text in texts), "a.tsv")["text"].tolist() == texts
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,one, two,b", "more cells"),
        ("2,first half\nsecond half,b", "broken across lines"),
        ('2,"never closed, and so on,b', "quotation mark"),
    ],
)
def test_slipped_cells_are_refused_with_their_row(row, cause):
    with pytest.raises(UserError, match=f"Row 4 .*{cause}"):
        read(f'id,text,label\n1,"fine,\nreally",a\n\n{row}\n3,fine,a\n')


def test_a_quoted_file_that_is_cut_off():
    with pytest.raises(UserError, match=r"Row 3 .*quotation mark"):
        read('"label","text"\n"works","The lamp is out"\n"water","No wat')


def test_a_row_may_stop_before_its_empty_cells():
    assert read("id,text,label\n1,lamp,a\n2,water\n3,road,b\n")["label"].tolist() == ["a", "", "b"]


def test_json(orders):
    records = orders.to_dict("records")
    assert_frame_equal(read("\r\n".join(map(json.dumps, records)), "a.jsonl"), orders)
    assert_frame_equal(read(json.dumps(records, indent=1), "a.json"), orders)
    assert_frame_equal(read(json.dumps({"total": 6, "data": records}), "a.txt"), orders)


def test_json_values_become_text():
    table = read('{"id": 202001050000000017, "text": null}\n{"text": "half \\ud83d", "tags": [1]}', "a.jsonl")
    assert table.to_dict("list") == {
        "id": ["202001050000000017", ""],
        "text": ["", "half ?"],
        "tags": ["", "[1]"],
    }


@pytest.mark.parametrize("line", ['{"text": "cut o', "12", "[" * 100_000], ids=["cut", "number", "deep"])
def test_broken_json_names_its_line(line):
    with pytest.raises(UserError, match="Line 2 "):
        read('{"text": "fine"}\n' + line, "a.jsonl")


def test_files_are_stacked_by_name(orders, tmp_path):
    (tmp_path / "一月.CSV").write_bytes(plain(orders[:2].assign(Area="east")).encode("gbk"))
    second = Upload("b.tsv", plain(orders.iloc[2:4, ::-1].assign(AREA="west"), sep="\t").encode())
    third = Upload("c.csv", plain(orders[4:]).encode())
    table = read_table(tmp_path / "一月.CSV", second, third)
    assert_frame_equal(table, orders.assign(Area=["east", "east", "west", "west", "", ""]))


def test_a_file_that_would_add_empty_messages_is_refused(orders):
    other = pd.DataFrame({"正文": ["路灯坏了"], "承办单位": ["市城管局"]})
    with pytest.raises(UserError, match=r"b\.csv.*诉求内容"):
        read_table(Upload("a.csv", plain(orders).encode()), Upload("b.csv", plain(other).encode()))


def test_messages_that_look_like_totals_stay():
    text = (
        "text,label\n材料汇总,1\n材料,1\nA total mess,1\nTotal,tax\n合计多收了我300元,tax\nMy account,tax\n"
    )
    assert plain(read(text)) == text


@pytest.mark.parametrize(("separator", "between"), [("\t", 0), ("\t", 3), (";", 0), (",", 1)])
def test_two_stray_quotes_swallow_no_rows(separator, between):
    texts = ["plain", '"The tap runs brown', *["The lamp is out"] * between, 'A gap of 12"', "last"]
    lines = [f"{number}{separator}{text}{separator}a\n" for number, text in enumerate(texts)]
    assert read(f"id{separator}text{separator}label\n" + "".join(lines))["text"].tolist() == texts


def test_a_quoted_message_of_two_lines_stays_one():
    assert read('text,label\n"Dear sir, hello\nno water",a\n')["text"].tolist() == [
        "Dear sir, hello\nno water"
    ]


JSON_SHAPES = {
    "envelope": lambda table, rows: {"code": 0, "msg": "ok", "data": {"total": 6, "list": rows}},
    "other lists": lambda table, rows: {
        "units": [{"name": f"第{number}局", "code": number} for number in range(99)],
        "tags": ["a", "b"],
        "years": [2020, 2021],
        "links": [{"rel": "next", "description": "The next page"}],
        "orders": rows,
    },
    "pages": lambda table, rows: [{"data": {"list": part}} for part in (rows[:4], rows[4:])],
    "parts": lambda table, rows: {"一月": rows[:3], "二月": rows[3:]},
    "by column": lambda table, rows: table.to_dict("list"),
    "by column, wrapped": lambda table, rows: {"total": 6, "data": table.to_dict("list")},
    "names in the description": lambda table, rows: {
        "meta": {"view": {"columns": [{"name": name} for name in table]}},
        "data": table.to_numpy().tolist(),
    },
    "replies beside": lambda table, rows: {
        "replies": [row | {"诉求内容": "好的"} for row in rows],
        "orders": rows,
    },
    "rows under a header": lambda table, rows: [list(table), *table.to_numpy().tolist()],
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_of_any_shape(orders, shape):
    text = json.dumps(JSON_SHAPES[shape](orders, orders.to_dict("records")))
    assert_frame_equal(read(text, "a.json"), orders)


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_json_as_pandas_writes_it(orders, orient):
    assert_frame_equal(read(orders.to_json(orient=orient), "a.json")[list(orders)], orders)


def test_nested_fields_become_columns():
    records = [
        {
            "data": {"text": text},
            "unit": {"name": unit},
            "replies": [{"text": f"{unit} will come and look at it soon."}, {"text": "Done."}],
        }
        for text, unit in [("No water", "Water"), ("The lamp is out", "Works")]
    ]
    table = read(json.dumps(records), "a.json")
    assert list(table) == ["data.text", "unit.name", "replies.text"]
    assert guess_roles(table) == Roles(body="data.text", label="unit.name")


def test_messages_in_groups_keep_what_the_group_says():
    groups = [{"部门": unit, "工单": [{"内容": f"{unit}{n}"} for n in (1, 2)]} for unit in "甲乙"]
    assert read(json.dumps(groups), "a.json").to_dict("list") == {
        "部门": ["甲", "甲", "乙", "乙"],
        "内容": ["甲1", "甲2", "乙1", "乙2"],
    }


def test_one_record_with_lists_is_one_row():
    record = {"text": "The lamp outside my house is out", "label": ["works"], "tags": ["night"]}
    assert read(json.dumps(record), "a.jsonl")["text"].tolist() == [record["text"]]


def test_a_thread_of_answers_is_not_taken_for_the_messages():
    records = [{"NR": f"{n}号路灯坏了，请修理。", "HF": [{"content": f"已派人{n}"}]} for n in range(3)]
    assert list(read(json.dumps(records), "a.json")) == ["NR", "HF.content"]


def test_lists_of_unequal_length(orders):
    by_unit = orders.groupby("承办单位")["诉求内容"].agg(list).to_dict() | {"水务局": ["停水了，请抢修。"]}
    assert read(json.dumps(by_unit), "a.json")["label"].value_counts().tolist() == [2, 2, 2, 1]
    with pytest.raises(UserError, match="different lengths"):
        read(json.dumps(orders.to_dict("list") | {"标题": ["路灯"]}), "a.json")
