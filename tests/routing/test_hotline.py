"""What a real hotline needs, on an invented one."""

import json

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from bench.recipe import recipe
from govtext_core import Plan, Splitting, UserError, load_router, save_router, train
from govtext_core.api import create_app
from govtext_core.cli import cli
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import split
from govtext_core.evaluation.promise import decision_basis, stored_answers
from govtext_core.routing.answers import AS_WRITTEN
from govtext_core.routing.storage import zip_folder
from govtext_core.text.closing_request import addressee, without_request
from govtext_core.text.preparation import Preparation
from govtext_core.training.findings import BY_WAY
from tests import hotline, samples
from tests.models.test_contract import quick_plan

NO_TEST = Splitting(test_size=0)
LATER = hotline.corpus(rows=600, seed=1, tail=0)


def accuracy(router, corpus=LATER, messages=None):
    routed = router.route(corpus.messages if messages is None else messages, with_keywords=False)
    return (routed["predicted"] == corpus.labels).mean()


@pytest.fixture(scope="module")
def plain():
    return train(hotline.corpus(), Plan(splitting=NO_TEST, accuracy=0.8)).router


@pytest.fixture(scope="module")
def with_inputs():
    return train(hotline.corpus(), Plan(splitting=NO_TEST, accuracy=0.8, inputs=["类别"])).router


@pytest.mark.parametrize("like_named", [True, False])
def test_linear_does_not_fall_behind_the_recipe_on_a_noisy_tail(like_named):
    learned, later = (hotline.table(rows=600, seed=seed, tail=0.3) for seed in (2, 3))
    if not like_named:  # so that the linear model is judged on its own
        learned, later = (own.assign(单位=own["单位"].str[::-1]) for own in (learned, later))
    router = train(Corpus(learned, hotline.ROLES), Plan(splitting=NO_TEST)).router
    predicted = router.route(Corpus(later, hotline.ROLES).messages)["predicted"]
    of_recipe = recipe("zh").fit(learned["内容"], learned["单位"]).predict(later["内容"])
    assert (predicted == later["单位"]).mean() >= (of_recipe == later["单位"]).mean()
    assert predicted.str.contains("第").mean() < 0.05


@pytest.mark.parametrize("name", ["linear", "btcam"])
def test_a_unit_with_one_example_learns_its_function_from_other_districts(name):
    orders = hotline.table(tail=0)
    orders = orders[(orders["单位"] != "松溪区水务局") | ~orders["单位"].duplicated()]
    router = train(Corpus(orders, hotline.ROLES), quick_plan(name)).router
    theirs = LATER.messages[LATER.labels == "松溪区水务局"]
    assert (router.route(theirs)["predicted"] == "松溪区水务局").mean() > 0.8
    assert len(router.classes) == 12 and len(router.model.classes_) == 6


def test_two_offices_of_one_place_are_told_apart_by_the_text():
    names = {"青岚区城管局": "青岚区政府", "青岚区水务局": "青岚区管委会", "白沙区城管局": "白沙区政府"}
    router = train(Corpus(hotline.table(rows=400, tail=0).replace(names), hotline.ROLES)).router
    for old, new in names.items():
        assert (router.route(LATER.messages[LATER.labels == old])["predicted"] == new).mean() > 0.8


def test_place_columns_teach_places_but_are_not_read_from_new_messages(plain):
    assert plain.route(LATER.messages.assign(辖区="白沙区")).equals(plain.route(LATER.messages))


def test_classes_that_are_only_places_are_learned():
    orders = hotline.table(rows=200)
    run = train(Corpus(orders, hotline.ROLES.model_copy(update={"label": "辖区"})))
    assert (run.predictions["label"] == run.predictions["predicted"]).mean() > 0.95


def test_an_input_helps_and_a_missing_one_does_no_harm(plain, with_inputs):
    assert accuracy(with_inputs) > accuracy(plain) + 0.1
    without = plain.route(LATER.messages)["predicted"]
    for messages in (
        LATER.messages.drop(columns="类别"),
        LATER.messages.assign(类别=[None, " ", "无", "N/A"] * 150),
    ):
        assert with_inputs.route(messages)["predicted"].equals(without)
    assert accuracy(with_inputs, messages=LATER.messages.assign(类别="未见过")) > accuracy(plain) - 0.05


@pytest.mark.parametrize("column", ["单位", "内容", "编号", "没有"])
def test_the_label_the_text_and_unknown_columns_are_no_inputs(column):
    with pytest.raises(UserError, match=column):
        train(hotline.corpus(rows=60), Plan(inputs=[column]))


def test_inputs_go_through_the_command_line_and_http(with_inputs, tmp_path):
    hotline.table().to_csv(file := tmp_path / "orders.csv", index=False)
    LATER.table.rename(columns={"类别": " 类别 "}).to_csv(later := tmp_path / "later.csv", index=False)
    options = [
        "--label",
        "单位",
        "--input",
        "类别",
        "--place",
        "辖区",
        "--test-size",
        "0",
        "--accuracy",
        "0.8",
    ]
    for command in (
        ["train", file, "--out", tmp_path / "model", *options],
        ["predict", tmp_path / "model", later, "--out", tmp_path / "routed.csv"],
    ):
        assert CliRunner().invoke(cli, list(map(str, command)), catch_exceptions=False).exit_code == 0
    expected = with_inputs.route(LATER.messages)
    assert pd.read_csv(tmp_path / "routed.csv")["predicted"].tolist() == expected["predicted"].tolist()

    client = TestClient(create_app(with_inputs, None), base_url="http://localhost")
    batch = [{"body": row.内容, "inputs": {"类别": row.类别}} for row in LATER.table.head(50).itertuples()]
    suggestions = client.post("/route/batch", json={"messages": batch}).json()["suggestions"]
    assert [one["departments"][0]["confidence"] for one in suggestions] == expected["confidence"][
        :50
    ].tolist()
    assert client.get("/inputs").json() == ["类别"]
    assert client.post("/route", json={"body": "公交", "inputs": {"分类": "甲"}}).status_code == 422
    for body in (b"\xff\xfe\xfd", b"[" * 100_000):
        assert (
            client.post("/route", content=body, headers={"Content-Type": "application/json"}).status_code
            == 422
        )


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("小区门口有车辆挡道,请交警部门核实处理!(30分钟内联系市民)", "交警部门"),
        ("小区门口有车辆挡道,请青岚区政府尽快处理。已答复:无", "青岚区政府"),
        ("小区门口有车辆挡道,请尽快处理,地址是望江路", ""),
        ("我在窗口提交了申请但是无法办理", ""),
        ("我上个月刚搬过来,请问居住证怎么办理", ""),
    ],
)
def test_a_closing_request_is_found_and_cut_with_what_follows(body, named):
    assert addressee(body) == named
    assert without_request(body) == ("小区门口有车辆挡道,".ljust(len(body)) if named else body)


def test_a_request_that_the_user_has_stripped_is_not_read():
    preparation = Preparation(language="zh", stripped=("请交警核实",), cuts_requests=True)
    bodies = [f"小区门口有车辆挡道，请{unit}核实处理" for unit in ("交警", "城管")]
    assert preparation.addressees(bodies) == ["", "城管"]


def test_one_model_answers_and_keeps_its_promise_with_and_without_the_request(plain):
    run = train(hotline.corpus(requests=True), Plan(accuracy=0.8))
    written, without = run.findings[BY_WAY]["Accuracy"][:2]
    assert written > without + 0.05
    assert accuracy(run.router) > accuracy(plain) - 0.03
    replayed = stored_answers(run.predictions, decision_basis(run.router, run.corpus, run.predictions))
    assert run.router.policy.decisions(replayed).tolist() == run.predictions["decision"].tolist()
    for requests in (True, False):
        later = hotline.corpus(rows=1000, seed=4, requests=requests)
        routed = run.router.tested(later.messages, later.labels).query("decision == 'route'")
        assert len(routed) > 200 and (routed["label"] == routed["predicted"]).mean() >= 0.8


def test_a_follow_up_goes_where_its_order_went_and_stays_on_its_side_of_a_split(tmp_path):
    orders = hotline.with_follow_ups(hotline.table(rows=400), 60)
    corpus = Corpus(orders, hotline.ROLES)
    parts = split(corpus, Splitting())
    assert parts[400:].tolist() == parts[:60].tolist() and parts[400:].nunique() == 3

    save_router(train(corpus, Plan(splitting=NO_TEST)).router, tmp_path / "model")
    router, quoted = load_router(tmp_path / "model"), orders[100:140].reset_index(drop=True)
    asking = samples.messages(*(f"查询工单{number}的进展，希望尽快解决" for number in quoted["编号"]))
    assert (router.route(asking)["predicted"] == quoted["单位"]).mean() > 0.8
    # What the desk knows today outweighs what the model remembers, and a message's own number says nothing.
    assert set(router.route(asking, earlier=pd.Series("市交警支队", asking.index))["predicted"]) == {
        "市交警支队"
    }
    assert router.route(asking.assign(编号=quoted["编号"]))["predicted"].nunique() < 5
    assert quoted["编号"][0].encode() not in b"".join(f.read_bytes() for f in tmp_path.rglob("*.*"))


def test_a_saved_router_answers_and_promises_alike(with_inputs, tmp_path):
    save_router(with_inputs, tmp_path / "model")
    (tmp_path / "model.zip").write_bytes(zip_folder(tmp_path / "model"))
    loaded = load_router(tmp_path / "model.zip")
    pd.testing.assert_frame_equal(loaded.route(LATER.messages), with_inputs.route(LATER.messages))
    assert loaded.promising(0.7).policy == with_inputs.promising(0.7).policy
    assert json.loads((tmp_path / "model" / "router.json").read_bytes())["stacker"]["inputs"] == ["类别"]


def test_the_confidence_is_the_chance_of_being_right_and_the_figure_decided_on(plain):
    later = hotline.corpus(rows=1500, seed=5)
    tested = plain.tested(later.messages, later.labels)
    right, twins = (
        tested["label"] == tested["predicted"],
        tested["predicted"].isin(["市公交集团", "市交通局"]),
    )
    for rows in (twins, ~twins):
        assert tested["confidence"][rows].mean() == pytest.approx(right[rows].mean(), abs=0.07)
    assert tested["confidence"].tolist() == plain.predict_proba(later.messages).max(axis=1).round(4).tolist()
    routed = tested["decision"] == "route"
    assert (tested["confidence"] >= tested["predicted"].map(plain.policy.needed_for))[routed].all()
    assert routed.any() and not routed[twins].any()


def test_a_promise_that_cannot_be_kept_comes_with_one_that_can(plain):
    strict = plain.promising(0.99)
    offer = strict.offer()
    decisions = strict.promising(offer.accuracy).policy.decisions(plain.held_out[AS_WRITTEN])
    assert not strict.policy.routes and 0.75 < offer.accuracy < 0.95
    assert np.mean(decisions == "route") == offer.share >= 0.05


def test_keywords_speak_for_the_answer_that_a_clue_decided(with_inputs):
    message = samples.messages("望江路垃圾广告").assign(类别="")
    for category, word in (("局卫环", "垃圾"), ("局管城", "广告")):
        routed = with_inputs.route(message.assign(类别=category))
        assert routed["predicted"][0].endswith(category[::-1]) and routed["keywords"][0].split()[0] == word


def test_the_saved_router_is_the_same_whatever_the_test_rows_say(tmp_path):
    orders = hotline.with_follow_ups(hotline.table(rows=300, requests=True), 40)
    parts = split(Corpus(orders, hotline.ROLES), Splitting())
    changed = orders.copy()
    changed.loc[parts == "test", ["辖区", "类别"]] = "白沙区", "机密"
    changed.loc[parts == "test", "内容"] = [
        f"档案{chr(0x5000 + row) * 9}" for row in parts.index[parts == "test"]
    ]
    changed.loc[parts == "test", "时间"] = "2030-01-01 00:00:00"
    saved = []
    for number, own in enumerate((orders, changed)):
        run = train(Corpus(own, hotline.ROLES), Plan(inputs=["类别"]), parts=parts)
        save_router(run.router, tmp_path / str(number))
        saved.append([file.read_bytes() for file in sorted((tmp_path / str(number)).rglob("*.*"))])
    assert saved[0] == saved[1]
