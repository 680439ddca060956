import io

import pandas as pd
import pytest
import xlsxwriter

from govtext_core.tables.reading import Upload


@pytest.fixture
def orders():
    """A small clean export, with what goes wrong in cells: commas, quotes, line breaks, long numbers."""
    rows = [
        ("路灯不亮", "幸福路的路灯坏了三天, 晚上很黑，请尽快修理。", "市城管局"),
        ("医保报销", "住院费用在外地如何报销？需要哪些材料", "市医保局"),
        ("学校收费", '小学要求家长购买"指定"的练习册; 是否合理', "市教育局"),
        ("垃圾无人清理", "小区门口的垃圾堆了一个星期，气味很大。", "市城管局"),
        ("医保卡丢失", "我的医保卡丢了，\n请问到哪里可以补办？", "市医保局"),
        ("申请转学", "孩子想从县里转到市区上学，要办什么手续？", "市教育局"),
    ]
    table = pd.DataFrame(rows, columns=["标题", "诉求内容", "承办单位"])
    table.insert(0, "工单编号", [f"0020200105000000{number}7" for number in range(6)])
    table.insert(1, "受理时间", [f"2020-01-1{day} 08:30:00" for day in range(6)])
    return table


@pytest.fixture
def workbook():
    """Builds an xlsx from rows for each sheet. `merges` apply to the first sheet."""

    def build(sheets, merges=(), hidden=()):
        content = io.BytesIO()
        with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
            for number, (name, rows) in enumerate(sheets.items()):
                sheet = book.add_worksheet(name)
                for at, row in enumerate(rows):
                    sheet.write_row(at, 0, row)
                for top, left, bottom, right in merges if number == 0 else ():
                    sheet.merge_range(top, left, bottom, right, rows[top][left], book.add_format())
                if name in hidden:
                    sheet.hide()
        return Upload("book.xlsx", content.getvalue())

    return build
