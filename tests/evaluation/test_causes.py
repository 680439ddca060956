"""Each cause is planted in an invented hotline, and must be found from a real model's mistakes."""

import random
from dataclasses import replace

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.places import units_of
from govtext_core.evaluation import causes, unit_names
from govtext_core.evaluation.assignments import first_against_final, on_every_row
from govtext_core.evaluation.confusing_terms import pair_table
from govtext_core.evaluation.diagnosis import diagnosed
from govtext_core.evaluation.grouping import BY_FUNCTION, BY_LEVEL, BY_PLACE, groupings, matrix_of
from govtext_core.evaluation.suspects import out_of_fold
from govtext_core.tables.roles import Roles
from tests import samples

SUBJECTS = {
    "stalls": "摊贩 占道 烧烤 招牌 违建 夜市 地摊 油烟",
    "schools": "学校 老师 学生 补课 学费 幼儿园 招生 作业",
    "housing": "物业 电梯 房产 交房 漏水 开发商 业主 公摊",
    "buses": "公交 站台 班次 线路 票价 车厢 末班车 候车",
    "roads": "违章 驾照 红灯 罚单 酒驾 车牌 超速 扣分",
    "taxis": "出租车 拒载 绕路 计价器 拼车 打表 宰客 发票",
    "tax": "纳税 税率 申报 退税 税务 个税 免税 征收",
    "hospitals": "医院 医生 挂号 护士 手术 病房 门诊 药品",
    "pensions": "养老金 社保 退休 缴费 医保 参保 补贴 工龄",
    "forests": "林木 砍伐 山火 树苗 林场 候鸟 湿地 盗猎",
}
ROLES = Roles(body="内容", label="承办单位", time="时间")


@pytest.fixture(scope="module")
def hotline():
    rng, rows = random.Random(0), []

    def add(count, subject, labels, planted="", month=None):
        for _ in range(count):
            words = rng.sample(SUBJECTS[subject].split(), 5) if subject else []
            words += rng.sample(samples.FILLERS["zh"].split(), 4)
            rng.shuffle(words)
            day = f"2026-{month or rng.randint(1, 2):02}-{rng.randint(1, 28):02}"
            rows.append(("，".join(words), rng.choice(labels), day, planted))

    add(60, "stalls", ["东湖区城管局", "西山区城市管理局"], causes.WRONG_PLACE)
    add(60, "schools", ["市教育局", "东湖区教育局"], causes.WRONG_LEVEL)
    add(60, "housing", ["市住建局", "市住房和城乡建设局"], causes.TWO_NAMES)
    add(30, "tax", ["市地税局"], causes.TWO_NAMES, month=1)
    add(30, "tax", ["市财政征管局"], causes.TWO_NAMES, month=2)
    add(60, "buses", ["市公交集团"])
    add(60, "roads", ["市交警支队"])
    add(60, "hospitals", ["市卫生局"])
    add(60, "pensions", ["市社保中心"])
    add(50, "taxis", ["市公交集团", "市交警支队"], causes.OVERLAP)
    for label in ("市林业局", "市园林处", "西山区农场", "市自然保护站"):
        add(2, "forests", [label], causes.TOO_FEW)
    add(24, None, ["市公交集团", "市交警支队", "市卫生局", "市社保中心"], causes.TOO_SHORT)
    for subject, label in [("hospitals", "市交警支队"), ("pensions", "市公交集团"), ("roads", "市卫生局")]:
        add(2, subject, [label], causes.WRONG_LABEL)
    return Corpus(pd.DataFrame(rows, columns=["内容", "承办单位", "时间", "planted"]), ROLES)


@pytest.fixture(scope="module")
def found(hotline):
    return diagnosed(on_every_row(hotline, out_of_fold(hotline)))


@pytest.mark.parametrize(
    "cause",
    [
        *(causes.WRONG_PLACE, causes.WRONG_LEVEL, causes.TWO_NAMES, causes.OVERLAP),
        *(causes.TOO_FEW, causes.TOO_SHORT, causes.WRONG_LABEL),
    ],
)
def test_a_planted_cause_is_found_and_little_else_is_taken_for_it(hotline, found, cause):
    is_planted = hotline.table.loc[found.astray.index, "planted"] == cause
    is_found = found.astray["cause"] == cause
    assert is_planted.sum() >= 5
    assert (is_planted & is_found).sum() >= 0.75 * max(is_planted.sum(), is_found.sum())


def test_the_summary_counts_each_misroute_once_and_names_the_pair(found):
    summary = causes.summary(found.astray)
    assert summary["messages"].sum() == len(found.astray)
    assert summary.at[causes.OVERLAP, "chiefly"].startswith("市交警支队 ↔ 市公交集团 (")
    pairs = pair_table(found, found.pairs).set_index(["Department", "Suggested"])
    assert pairs.at[("市教育局", "东湖区教育局"), "Main cause"] == causes.WRONG_LEVEL
    assert set(found.table.loc[~found.is_astray, "cause"]) == {""}


def test_a_label_that_a_person_has_kept_is_no_longer_doubted(hotline, found):
    row, *others = found.astray.index[found.astray["cause"] == causes.WRONG_LABEL]
    kept = replace(hotline, corrections={row: hotline.labels[row]})
    astray = diagnosed(replace(found, corpus=kept)).astray
    assert astray.index[astray["cause"] == causes.WRONG_LABEL].tolist() == others


def test_peoples_misroutes_are_diagnosed_without_a_model(hotline):
    table = hotline.table.assign(首派=hotline.labels)
    one, other = table.index[(hotline.labels == "市卫生局") & (table["planted"] == "")][:2]
    table.loc[[0, one, other], "首派"] = "东湖区南门街道办", "市交警支队", "其他单位"
    table.loc[0, "承办单位"] = "东湖区城管局"
    astray = diagnosed(first_against_final(Corpus(table, ROLES), "首派")).astray
    assert astray["cause"].tolist() == [causes.WRONG_LEVEL, causes.SLIP, causes.CATCH_ALL]


@pytest.mark.parametrize(
    ("one", "other", "could"),
    [
        ("市交通局", "交通运输", True),
        ("市卫健委", "市卫生健康局", True),
        ("Dept of Transportation", "Transport Department", True),
        ("DOT", "Department of Transport", True),
        ("市公安局", "市公安局消防支队", False),
        ("市水务局", "市水务集团公司", False),
        ("市卫生局", "市环境卫生局", False),
        ("Parks Department", "Water Department", False),
    ],
)
def test_which_names_could_be_one(one, other, could):
    assert unit_names.could_be_one_name(*units_of([one, other]).values()) is could


def test_grouping_leaves_only_the_misroutes_between_groups(found):
    offered, confusion = groupings(found), found.scores.confusion
    by_function, by_place = (matrix_of(confusion, offered[name]) for name in (BY_FUNCTION, BY_PLACE))
    assert by_function.at["城管局", "城管局"] == 60
    assert by_place.at["东湖区", "西山区"] == len(found.between("东湖区", "西山区", offered[BY_PLACE])) > 5
    assert matrix_of(confusion, offered[BY_LEVEL]).to_numpy().sum() == len(found.table)
