import pandas as pd
import pytest

from govtext_core.i18n import UserError
from govtext_core.tables.roles import (
    Roles,
    first_assigned_column,
    guess_roles,
    label_columns,
    reply_time_column,
)

ROWS = range(60)
VALUES = {
    "id": [f"2020010500000000{row:02}" for row in ROWS],
    "title": [f"第{row}号路的路灯不亮" for row in ROWS],
    "body": [f"第{row}号路的路灯坏了三天，晚上很黑，老人出门不安全，请尽快修理。" for row in ROWS],
    "long": [f"已安排人员到第{row}号路现场维修，目前已经恢复照明。" * 4 for row in ROWS],
    "reply": [f"您好！您反映的第{row}号路的问题已经收悉，现已修好。" * 3 for row in ROWS],
    "office": [["城管局", "教育局", "医保局"][row % 3] for row in ROWS],
    "class": [["甲", "乙"][row % 2] for row in ROWS],
    "digit": [row % 4 for row in ROWS],
    "likes": [0 if row % 3 else row for row in ROWS],
    "early": [f"2020/1/{row % 28 + 1} 8:30" for row in ROWS],
    "late": [f"2020/3/{row % 28 + 1} 8:30" for row in ROWS],
    "empty": [""] * len(ROWS),
}


def table_of(columns):
    """From "name=kind, name=kind"."""
    return pd.DataFrame(
        {name: VALUES[kind] for name, kind in (pair.split("=") for pair in columns.split(", "))}
    )


HOTLINE = table_of(
    "序号=id, 工单编号=id, 来电号码=id, 办结时间=late, 办理期限=late, 回复时间=late, 派单时间=early, "
    "受理时间=early, 工单来源=class, 工单类型=class, 紧急程度=class, 所属区县=class, 事发地址=title, "
    "回复内容=long, 办理情况=long, 承办意见=long, 标题=title, 诉求内容=title, 主要内容=body, "
    "受理单位=class, 首派部门=office, 协办单位=office, 处置单位=office, 承办单位=office, 是否办结=class, "
    "受理人=class, 工单状态=class, 备注=long"
)


def test_a_hotline_export():
    roles = guess_roles(HOTLINE)
    assert roles == Roles(
        body="主要内容",
        title="标题",
        label="承办单位",
        time="受理时间",
        id="工单编号",
        places=("所属区县", "事发地址"),
    )
    assert label_columns(HOTLINE, roles) == [
        "承办单位",
        "处置单位",
        "首派部门",
        "工单类型",
        "受理单位",
        "协办单位",
    ]
    assert reply_time_column(HOTLINE, roles) == "回复时间"
    assert first_assigned_column(HOTLINE, roles) == "首派部门"
    assert first_assigned_column(HOTLINE, guess_roles(HOTLINE, label="工单类型")) is None


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            "回覆內容=long, 案件編號=id, 主　旨=title, 陳情內容=body, 承辦機關=office, 陳情日期=early",
            "陳情內容|主　旨|承辦機關|陳情日期|案件編號",
        ),
        (
            "user_id=id, closedAt=late, created_at=early, Response Text=long, Subject=title, "
            "Customer Message=body, Type=class, Agency=office",
            "Customer Message|Subject|Agency|created_at|",
        ),
        (
            "Fecha de respuesta=late, Fecha=early, Respuesta=long, Descripción=body, Asunto=title, "
            "Tipo de solicitud=class, Folio=id",
            "Descripción|Asunto|Tipo de solicitud|Fecha|Folio",
        ),
        (
            "留言用户=class, 留言详情=body, 反对数=digit, 点赞数=likes, 答复意见=long, 答复时间=late",
            "留言详情||||",
        ),
        ("1=id, 2=late, 3=early, 4=title, 5=body, 6=reply, 7=likes, 8=class, 9=office", "5|4|9|3|1"),
        ("1=digit, 2=body", "2||1||"),
        ("text=body, label=digit", "text||label||"),
        ("text=body, label_id=digit, label_text=class", "text||label_text||"),
        ("标题=title, 答复=long, 分类=class", "标题||分类||"),
        ("主题=class, 内容=body", "内容||主题||"),
        ("内容=body, 承办部门=empty, 类别=class", "内容||类别||"),
        ("内容=body, 部门意见=long, 问题类型=class, 编号=digit", "内容||问题类型||"),
        ("标题=class, 内容=body, 工作人员意见=long", "内容|标题|||"),
        ("内容=empty, 部门=office", "内容||部门||"),
        (
            "内容=body, source_id=id, augmentation=class, predicted=office, second=office, "
            "decision=class, keywords=long, predicted (2)=office",
            "内容||||",
        ),
    ],
)
def test_guesses(columns, expected):
    assert "|".join(name or "" for name in guess_roles(table_of(columns)).single.values()) == expected


def test_a_reply_is_not_the_message_even_when_nothing_else_is():
    with pytest.raises(UserError, match="choose one of: 编号, 回复内容, 部门"):
        guess_roles(table_of("编号=id, 回复内容=long, 部门=office"))


def test_choices_outweigh_guesses():
    table = table_of("Title=title, Text=body, Reply=long, Team=office, predicted=office, Date=early")
    chosen = guess_roles(table, body=" reply ", title="2", label="PREDICTED", time="")
    assert chosen == Roles(body="Reply", title="Text", label="predicted")
    assert guess_roles(table, body="title").title is None


def test_mistaken_choices():
    table = table_of("text=body, label=class")
    with pytest.raises(UserError, match=r"“dept”.*text, label"):
        guess_roles(table, label="dept")
    with pytest.raises(UserError, match="two roles"):
        guess_roles(table, body="text", label="TEXT")


@pytest.mark.parametrize("bodies", [["😀😀"] * 3, ["same"] * 3, ["1", "2", "3"], ["", "", ""]])
@pytest.mark.parametrize("labels", [["a", "a", "a"], ["a", "b", "c"]])
def test_degenerate_data_keeps_its_named_roles(bodies, labels):
    assert guess_roles(pd.DataFrame({"text": bodies, "label": labels})) == Roles(body="text", label="label")
