import io
import zipfile
from datetime import date, datetime
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from pandas.testing import assert_frame_equal

from govtext_core.i18n import UserError
from govtext_core.tables.reading import Upload, read_table
from govtext_core.tables.roles import guess_roles
from govtext_core.tables.writing import table_bytes

NOTES = [["项目", "内容"], ["来源", "市民热线一月份导出的全部工单，已去除个人信息。" * 20]]


def rows_of(table):
    return [list(table), *table.to_numpy().tolist()]


def assert_same(table, expected):
    assert_frame_equal(table.astype(object), expected.astype(object))


def test_cells_keep_their_types(workbook):
    cells = ["007", 12, 1.5, True, datetime(2020, 1, 5, 8, 30), date(2020, 1, 5), None]
    table = read_table(workbook({"a": [["内容", "备注"], *(["路灯", cell] for cell in cells)]}))
    expected = [*cells[:5], datetime(2020, 1, 5), ""]
    assert [(type(cell), cell) for cell in table["备注"]] == [(type(cell), cell) for cell in expected]


def test_an_old_binary_workbook():
    assert read_table(Path(__file__).with_name("merged.xls")).to_dict("list") == {
        "编号": ["001", "002"],
        "内容": ["路灯坏了", "垃圾无人清理"],
        "部门": ["城管局", "城管局"],
        "时间": [datetime(2020, 1, 5, 8, 30), "2020年1月6日"],
    }


def test_merged_title_header_and_labels(workbook):
    rows = [
        [],
        ["", "一月工单"],
        ["", "编号", "诉求", "", "承办单位"],
        ["", "", "标题", "内容"],
        ["", 1, "路灯", "路灯坏了三天。", "城管局"],
        ["", 2, "垃圾", "垃圾无人清理。"],
        ["", 3, "噪音", "夜里施工太吵。"],
        ["", "注：不含无效工单"],
    ]
    merges = [(1, 1, 1, 4), (2, 1, 3, 1), (2, 2, 2, 3), (2, 4, 3, 4), (4, 4, 5, 4), (7, 1, 7, 4)]
    table = read_table(workbook({"a": rows}, merges))
    assert list(table) == ["编号", "标题", "内容", "承办单位"]
    assert table["承办单位"].tolist() == ["城管局", "城管局", ""]


def test_sheets_of_one_kind_are_stacked_and_others_named(orders, workbook):
    sheets = {
        "说明": NOTES,
        "一月": rows_of(orders[:3]),
        "空": [],
        "二月": [["二月工单"], *rows_of(orders.iloc[3:, ::-1])],
        "统计": [["承办单位", "数量"], ["市城管局", 2]],
        "备份": rows_of(orders),
    }
    table = read_table(workbook(sheets, hidden=["备份"]))
    assert_same(table, orders)
    assert table.attrs["sheets_left_out"] == ["说明", "统计"]


def test_an_export_that_overflows_into_a_second_sheet(orders, workbook):
    assert_same(read_table(workbook({"1": rows_of(orders[:2]), "2": rows_of(orders[2:])[1:]})), orders)


def test_messages_under_other_names_are_not_dropped_in_silence(orders, workbook):
    other = orders.rename(columns={"诉求内容": "留言详情"})
    with pytest.raises(UserError, match="“一月” and “二月”"):
        read_table(workbook({"一月": rows_of(orders), "二月": rows_of(other[:3])}))


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_an_xls_that_is_html(orders, encoding):
    page = '<html><meta charset="big5"><body>' + orders.to_html(index=False).replace("\\n", "<br>")
    assert_frame_equal(read_table(Upload("a.xls", page.encode(encoding))), orders)


def test_html_cells_that_span():
    page = """<table><tr><td><table>
        <tr><td colspan=3>一月工单</td></tr><tr><th>部门<th>内容<th>编号
        <tr><td rowspan="2">城管局<td><p>路灯 &lt;坏&gt;<!-- x -->了</p><td>&nbsp;
        <tr><td>垃圾<td>002</table></td></tr></table>"""
    table = read_table(Upload("a.xls", page.encode()))
    assert table.to_numpy().tolist() == [["城管局", "路灯 <坏>了", ""], ["城管局", "垃圾", "002"]]


def test_an_xls_that_is_xml(orders):
    orders.loc[1, "受理时间"] = ""
    rows = "".join(
        "<Row>"
        + "".join(
            f'<Cell ss:Index="{at}"><Data>{escape(cell)}</Data></Cell>'
            for at, cell in enumerate(row, 1)
            if cell
        )
        + "</Row>"
        for row in rows_of(orders)
    )
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    text = (
        f'<?xml version="1.0" encoding="GBK"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
        f'<Worksheet ss:Name="a"><Table>{rows}</Table></Worksheet></Workbook>'
    )
    assert_frame_equal(read_table(Upload("a.xls", text.encode("gbk"))), orders)


def test_the_content_outweighs_the_ending(orders, workbook):
    assert_frame_equal(read_table(Upload("a.xls", orders.to_csv(index=False).encode("gbk"))), orders)
    assert_same(read_table(Upload("a.csv", workbook({"a": rows_of(orders)}).content)), orders)


@pytest.mark.parametrize(
    "header",
    [
        [["编号", "诉求", "", "答复", "", "承办单位"], ["", "时间", "内容", "时间", "内容", ""]],
        [
            ["编号", "诉求", "诉求", "答复", "答复", "承办单位"],
            ["编号", "时间", "内容", "时间", "内容", "承办单位"],
        ],
        [["", "诉求", "", "答复", "", ""], ["编号", "时间", "内容", "日期", "详情", "承办单位"]],
        [["编号", "诉求", "", "答复", "", "承办单位"], ["", "年月日", "内容", "寄出之日", "要点", ""]],
        [["No", "Request", "", "Response", "", "Department"], ["", "Date", "Text", "Date", "Text", ""]],
    ],
)
def test_a_column_keeps_its_groups_name(header, orders, workbook):
    table = orders.drop(columns="标题")
    table.insert(3, "答复时间", "2020-02-01")
    table.insert(
        4, "答复", [f"人员到了第{row}处现场，方案已定，下周三之前完成，随后电话通知。" for row in range(6)]
    )
    rows = rows_of(table)[1:]
    read = read_table(workbook({"a": [["一月工单"], *header, *rows[:3], *header, *rows[3:]]}))
    roles = guess_roles(read)
    assert read.to_numpy().tolist() == rows
    assert [roles.id, roles.time, roles.body, roles.label] == list(read.columns[[0, 1, 2, 5]])
    assert read.columns[2] == f"{header[0][1]} {header[1][2]}"
    assert read.columns[4] == f"{header[0][3]} {header[1][4]}"


def test_extracts_of_the_master_sheet_add_only_what_is_new(orders, workbook):
    master = orders.assign(序号=range(6))
    late = orders[:1].assign(工单编号="9", 诉求内容="公交站牌倒了，请尽快扶起来。", 序号=9)
    sheets = {
        "东区": rows_of(master[3:].assign(序号=range(3), 承办单位="区城管局")),
        "汇总": rows_of(master),
        "待办": [*rows_of(master[1:5]), *rows_of(late)[1:]],
    }
    table = read_table(workbook(sheets))
    assert table["工单编号"].tolist() == [*orders["工单编号"], "9"]
    assert table.attrs["sheets_left_out"] == ["东区"]


def test_the_same_words_in_another_month_are_other_messages(orders, workbook):
    later = orders.assign(受理时间="2020-02-01").drop(columns="工单编号")
    assert len(read_table(workbook({"一月": rows_of(orders), "二月": rows_of(later)}))) == 12


@pytest.mark.parametrize("cells", [[2020, 2021, 2022], ["投诉", "咨询", "建议"]])
def test_a_sheet_of_figures_is_left_out(cells, orders, workbook):
    figures = [["诉求性质", "诉求内容分项", "数量"], *([row % 3, cells[row % 3], row] for row in range(60))]
    table = read_table(workbook({"测算": figures, "来信": rows_of(orders)}))
    assert_same(table, orders)


def test_a_long_order_number_is_written_back_as_text(workbook):
    numbers = [2020010500000017.0, 2.02001050000001e17]
    table = read_table(workbook({"a": [["编号", "内容"], *([number, "路灯坏了。"] for number in numbers)]}))
    for stored in (table, table.astype({"编号": float})):
        written = read_table(Upload("a.xlsx", table_bytes(stored)))
        assert written["编号"].tolist() == ["2020010500000017", "202001050000001000"]


def ods_of(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = rows.replace("<r", "<table:table-row").replace("</r>", "</table:table-row>")
    body = body.replace("[", '<table:table-cell office:value-type="string" ').replace("|", "><text:p>")
    body = body.replace("]", "</text:p></table:table-cell>")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return Upload("a.ods", content.getvalue())


def test_an_ods_with_merged_cells():
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = (
        f'<r table:number-rows-repeated="3">{margin}</r><r>{margin}[|部门][|内容]</r>'
        f'<r>{margin}[table:number-rows-spanned="2"|城管局][|路灯坏了]</r>'
        f"<r>{margin}<table:covered-table-cell/>[|垃圾无人清理]</r>"
    )
    assert read_table(ods_of(rows)).to_dict("list") == {
        "部门": ["城管局", "城管局"],
        "内容": ["路灯坏了", "垃圾无人清理"],
    }
    with pytest.raises(UserError, match="unpacks"):
        read_table(ods_of(f'<r table:number-rows-repeated="20000">[|{"长" * 5000}]</r>'))
