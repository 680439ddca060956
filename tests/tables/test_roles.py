import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError
from govtext_core.tables.header_words import column_about
from govtext_core.tables.roles import (
    Roles,
    UnknownBody,
    first_assigned_column,
    guess_roles,
    label_columns,
    reply_time_column,
    rival_columns,
    widest_first,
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
    "other office": [["城管局", "教育局", "医保局", "水务局"][row % 4] for row in ROWS],
    "few offices": ["" if row % 10 else ["城管局", "教育局"][row % 20 // 10] for row in ROWS],
    "yes": ["是否"[row % 2] for row in ROWS],
    "menu": [["Leaking hydrant", "Fallen branch", "Broken kerb"][row % 3] for row in ROWS],
    "english": [f"Nobody has cut the grass in park {row} all summer." for row in ROWS],
    "seldom": ["None" if row % 4 else f"There is no budget for this, see minute {row}." * 3 for row in ROWS],
    "staff": [
        f"The grass in park {row} is on the list of our contractor for next month or the one after."
        for row in ROWS
    ],
    "street": [f"NORTH {row} JUNIPER BOULEVARD" for row in ROWS],
    "address": [f"东湖区幸福街道办事处晴川路{row}号" for row in ROWS],
    "district": [["东湖区", "西山区", "南岭县"][row % 3] for row in ROWS],
    "town": [f"{'甲乙丙丁戊己'[row % 6]}镇" for row in ROWS],
    "two villages": [["", "", "月塘村", "松涛社区"][row % 4] for row in ROWS],
    "citywide": ["全市" if row else "东湖区" for row in ROWS],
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


def test_a_gap_or_a_repeat_does_not_cost_a_column_its_numbers():
    table = table_of("序号=id, 关联单号=id, 工单编号=id, 内容=body")
    table.loc[[3, 4], "工单编号"] = ""
    table.loc[6, "工单编号"] = table.at[5, "工单编号"]
    table.loc[30:, "关联单号"] = ""
    corpus = Corpus(table, guess_roles(table))
    assert corpus.roles.id == "工单编号"
    assert corpus.ids.is_unique and corpus.ids[0] == table.at[0, "工单编号"]
    assert corpus.ids[[3, 4]].tolist() == Corpus(table, Roles(body="内容")).ids[[3, 4]].tolist()
    assert guess_roles(table[["关联单号", "内容"]]).id is None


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


@pytest.mark.parametrize(
    ("columns", "body"),
    [
        ("title=title, summary=english, closure_message=seldom", "summary"),
        ("description=english, status_message=staff", "description"),
        ("summary=english, council_text=staff", "summary"),
        ("request=english, comment=staff", "request"),
        ("comment=english, message=seldom", "comment"),
        ("descriptor=menu, cross_street_1=street, xs2=street", "descriptor"),
        ("Issue=menu, Location detail=street, what=english", "what"),
        ("诉求=class, NR=body", "NR"),
        ("详情=address, 描述=title", "描述"),
        ("内容=reply, 内容 (2)=body", "内容 (2)"),
        ("详情=long, 描述=body", "描述"),
        ("original text=english, summary=title", "original text"),
    ],
)
def test_the_cells_outweigh_a_likely_name_for_the_body(columns, body):
    assert guess_roles(table_of(columns)).body == body


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ("原处置单位=office, 处置单位=other office", "处置单位"),
        ("承办单位（原）=office, 当前部门=other office", "当前部门"),
        ("previous_department=office, department=other office", "department"),
        ("最终承办单位=few offices, 部门=office", "部门"),
        ("Tags=few offices, Product=class", "Product"),
        ("诉求类型=class, CBDW=office", "CBDW"),
        ("诉求类型=class, 受理单位=office", "受理单位"),
        ("诉求类型=class, 办理=office", "办理"),
        ("诉求类型=class, 协办单位=office", "诉求类型"),
        ("type=class, assigned_to=menu", "assigned_to"),
        ("tipo=class, área responsable=menu", "área responsable"),
        ("是否转承办单位=yes, 部门=office", "部门"),
    ],
)
def test_the_department_that_handled_it_is_the_label(columns, label):
    assert guess_roles(table_of(f"内容=body, {columns}")).label == label


def test_a_header_out_of_order_is_not_trained_on():
    table = table_of("承办单位=class, 诉求内容=office, 原承办单位=body")
    with pytest.raises(UnknownBody, match=r"“诉求内容” has only 3 short values, and “原承办单位”"):
        guess_roles(table)
    assert guess_roles(table, body="原承办单位").body == "原承办单位"


def test_a_rival_is_named_until_the_user_has_chosen():
    table = table_of("内容=body, 详情=staff, 承办单位=office, 处置单位=other office, 类型=class")
    assert rival_columns(table, guess_roles(table)) == {"body": "详情", "label": "处置单位"}
    assert rival_columns(table, guess_roles(table, body="详情", label="处置单位")) == {}
    alike = table_of("内容=body, 承办单位=office, 承办单位代码=district, 类型=class")
    assert rival_columns(alike, guess_roles(alike)) == {}


def test_places_go_from_the_widest_to_the_narrowest():
    table = table_of(
        "内容=body, 事发地址=address, 村居=two villages, 所属街道=town, 诉求区域=citywide, QX=district, "
        "联系地址=address, 来电人地址=address, 区域编码=digit, 地点类型=class, 部门=office"
    )
    assert guess_roles(table).places == ("QX", "所属街道", "村居", "事发地址")
    assert guess_roles(table, places=["qx"]).places == ("QX",)
    assert widest_first(table, ["村居", "QX"]) == ("QX", "村居")


def test_columns_that_are_known_by_their_whole_name():
    names = ["id", "承办人", "反对数", "点赞数（次）", "User ID", "Número de seguidores"]
    found = [column_about(subject, names) for subject in ("likes", "sender", "followers", "friends")]
    assert found == ["点赞数（次）", "User ID", "Número de seguidores", None]
