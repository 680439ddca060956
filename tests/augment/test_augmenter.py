import os
import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest

from govtext_core.augment.augmenter import Augmenter, Learned, augment, sources_and_copies
from govtext_core.augment.balance import class_balance
from govtext_core.augment.settings import MOST_COPIES_TO_LEVEL, Augmentation
from govtext_core.progress import Cancelled, Progress
from govtext_core.text.preparation import Preparation

ZH = Preparation(language="zh")
METHODS = ["tda", "eda", "aeda"]
NO_RATES = {"insertion_rate": 0, "replacement_rate": 0, "swap_rate": 0, "punctuation_rate": 0}
FULL_RATES = dict.fromkeys(NO_RATES, 1)


def table(bodies, labels="a"):
    return pd.DataFrame({"title": "", "body": bodies, "label": labels})


@pytest.fixture(scope="module")
def learned(train):
    return Learned.model_validate_json(
        Augmenter.learn(train, ZH, Augmentation(), 0).learned.model_dump_json()
    )


@pytest.mark.parametrize("method", METHODS)
def test_classes_are_levelled_with_distinct_copies(train, method):
    copies = augment(train, ZH, Augmentation(method=method), 0)
    assert list(copies.columns) == ["source", "title", "body", "operations"]
    assert train.loc[copies["source"], "label"].value_counts().to_dict() == {"社保": 48, "环保": 35}
    texts = copies["title"] + "|" + copies["body"]
    assert texts.is_unique
    assert not texts.isin(train["title"] + "|" + train["body"]).any()
    assert copies["body"].str.contains("13800138000").all()
    codes = {"tda": {"TI", "TR", "RS", "IP"}, "eda": {"SR", "RI", "RS", "RD"}, "aeda": {"IP"}}
    assert set(copies["operations"].str.split("+").explode()) == codes[method]


def test_a_class_of_one_stops_at_the_cap():
    rows = table([f"pothole number {n}" for n in range(300)] + ["noisy bar"], ["a"] * 300 + ["b"])
    settings = Augmentation(method="aeda")
    assert len(augment(rows, Preparation(language="en"), settings, 0)) == MOST_COPIES_TO_LEVEL
    assert class_balance(rows["label"], settings).values.tolist() == [["a", 300, 300], ["b", 1, 101]]


@pytest.mark.parametrize("rows", [table(["路灯", "噪音"], ["a", "b"]), table([], [])])
def test_level_classes_need_no_copies(rows):
    assert augment(rows, ZH, Augmentation(), 0).shape == (0, 4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("language", ["zh", "en", "es"])
def test_every_message_gets_exactly_its_copies_however_short(language, method):
    rows = table(["", " ", "😀", "好", "好", "no", "13800138000", "ok ok"], list("aabbcdef"))
    rows.index = [7, 6, 5, 4, 3, 2, 1, 0]
    copies = augment(rows, Preparation(language=language), Augmentation(method=method, copies=20), 0)
    assert copies["source"].tolist() == rows.index.repeat(20).tolist()
    assert copies["body"].is_unique
    assert not copies["body"].isin(rows["body"]).any()
    assert (copies["title"] == "").all()
    assert (copies["operations"] != "").all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("language", "text", "untouched"),
    [
        (
            "zh",
            "小区物业收费很不合理，我们员工工资一直没有发放到位，A3区ＡＢ栋",
            ["不合理", "没有发放", "A3区ＡＢ"],
        ),
        (
            "en",
            "My top-up money hasn't been refunded so please fix this problem",
            ["hasn't been refunded", "top-up"],
        ),
        (
            "en",
            "Please write to Me@Example.org or see www.example.org today",
            ["Me@Example.org", "www.example.org"],
        ),
        ("es", "El coche del barrio no ha sido reparado este año por la empresa", ["no ha sido reparado"]),
    ],
)
def test_negations_addresses_and_compounds_stay_whole(language, text, untouched, method):
    settings = Augmentation(method=method, copies=60, **FULL_RATES)
    bodies = augment(table([text]), Preparation(language=language), settings, 0)["body"]
    for phrase in untouched:
        assert bodies.str.contains(phrase, regex=False).all()


@pytest.mark.parametrize("method", ["tda", "aeda"])
def test_messages_that_are_copied_together_keep_their_own_words(method):
    words = [[f"{a}{b}{c}" for c in "aeiouy"] for a in "bcdfg" for b in "hjklm"]
    rows = table([" ".join(own[3:]) for own in words]).assign(title=[" ".join(own[:3]) for own in words])
    settings = Augmentation(method=method, copies=130, **FULL_RATES)  # more than one batch
    copies = augment(rows, Preparation(language="en"), settings, 0)
    for column in ("title", "body"):
        kept = copies[column].str.findall(r"\w+").map(sorted)
        assert kept.tolist() == rows.loc[copies["source"], column].str.split().tolist()


def test_a_negation_inside_a_dictionary_phrase_is_not_replaced():
    settings = Augmentation(method="eda", copies=30, own_synonyms={"not working": ("fine",)})
    copies = augment(table(["the old lift is not working today"]), Preparation(language="en"), settings, 0)
    assert copies["body"].str.contains("is not working").all()


@pytest.mark.parametrize("method", METHODS)
def test_a_preview_accounts_for_every_character_of_the_original(learned, method):
    text = "學校的老師　要求学生 ＡＢ 补课，家长 Really 很有意见。"
    augmenter = Augmenter(learned, ZH, Augmentation(method=method, **FULL_RATES))
    for seed in range(20):
        pieces = augmenter.preview(text, "教育", seed)
        assert "".join(piece.was or piece.text for piece in pieces if piece.change != "inserted") == text
        assert "".join(piece.text for piece in pieces if piece.change != "deleted") != text


@pytest.mark.parametrize(
    ("rate", "code"),
    [("insertion_rate", "TI"), ("replacement_rate", "TR"), ("swap_rate", "RS"), ("punctuation_rate", "IP")],
)
def test_each_rate_drives_its_own_operation(learned, rate, code):
    rows = table(["学校老师要求学生周末补课家长意见很大老师收费很高"], "教育")
    settings = Augmentation(copies=2, **NO_RATES | {rate: 0.5})
    assert set(Augmenter(learned, ZH, settings).copies(rows, 0)["operations"]) == {code}


def test_only_the_class_s_own_terms_are_replaced(learned):
    augmenter = Augmenter(learned, ZH, Augmentation(**NO_RATES | {"replacement_rate": 1}))
    copies = augmenter.copies(table(["老师的工资"] * 3, ["教育", "环保", "环保"]), 0)
    assert copies["body"].tolist() == ["教师的工资"]


def test_edits_apply_without_learning_again(learned):
    settings = Augmentation(
        added_terms={"教育": ("课后服务",), "社保": ("教师",)},
        own_synonyms={"课后服务": ("托管", "晚托", "13800138000")},
        struck_synonyms={"课后服务": ("晚托",)},
        **NO_RATES | {"replacement_rate": 1},
    )
    augmenter = Augmenter(learned, ZH, settings)
    assert augmenter.synonyms("课后服务", "教育") == {"托管": "own"}
    assert augmenter.synonyms("老师", "教育") == {}  # 教师 is now another class's term
    assert augmenter.preview("课后服务太贵", "教育", 0)[0] == ("托管", "replaced", "课后服务")


def test_a_replacement_takes_the_case_of_the_word_it_replaces():
    settings = Augmentation(copies=1, **NO_RATES | {"replacement_rate": 1})
    copies = augment(table(["Refund  my REFUND, please"]), Preparation(language="en"), settings, 0)
    assert copies["body"].tolist() == ["Reimbursement  my REIMBURSEMENT, please"]


def test_progress_only_advances_and_can_cancel(train):
    updates = []
    augment(train, ZH, Augmentation(copies=12), 0, Progress(updates.append))
    fractions = [update.fraction for update in updates]
    assert len(fractions) > 20
    assert fractions == sorted(fractions)

    def cancel(update):
        if update.fraction > 0.8:
            raise Cancelled

    with pytest.raises(Cancelled):
        augment(train, ZH, Augmentation(copies=12), 0, Progress(cancel))


def test_the_seed_alone_decides_the_result_in_any_process(train):
    script = (
        "import sys, pandas; from govtext_core.augment.augmenter import *;"
        "train = pandas.read_json(sys.stdin);"
        "print(augment(train, Preparation(language='zh'), Augmentation(), 3).to_json())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script], input=train.to_json(), text=True, env=environment
    )
    assert elsewhere.strip() == augment(train, ZH, Augmentation(), 3).to_json()
    assert elsewhere.strip() != augment(train, ZH, Augmentation(), 4).to_json()


def test_as_published_ti_extends_every_message_and_a_copy_swaps_one_pair(train):
    lists = {"added_terms": dict.fromkeys(train["label"], ("领导",)), "own_synonyms": {"领导": ("首长",)}}
    settings = Augmentation(published=True, replacement_rate=0, punctuation_rate=0, **lists)
    sources, copies = sources_and_copies(train, ZH, settings, 0)
    before, after = (table["title"] + table["body"] for table in (train, sources))
    added = [sum((Counter(new) - Counter(old)).values()) for old, new in zip(before, after, strict=True)]
    assert sources.index.equals(train.index) and min(added) >= 2 and max(added) <= 5  # one word
    assert train.loc[copies["source"], "label"].value_counts().to_dict() == {"社保": 48, "环保": 35}
    assert set(copies["operations"]) <= {"RS", "RS+IP"}  # a mark only to tell two copies apart
    for copy in copies[copies["operations"] == "RS"].itertuples():
        assert Counter(copy.title + copy.body) == Counter(after[copy.source])

    text = "alpha beta gamma delta epsilon zeta theta iota kappa lambda"
    augmenter = Augmenter(Learned(), Preparation(language="en"), settings.model_copy(update={"copies": 20}))
    for body in augmenter.copies(table([text]), 0)["body"]:
        assert sum(map(str.__ne__, body.split(), text.split())) == 2


def test_level_classes_are_still_extended_as_published():
    rows = table(["the lamp is out", "no water today"], ["a", "b"])
    settings = Augmentation(published=True, added_terms={"a": ("lamp",)}, own_synonyms={"lamp": ("lantern",)})
    sources, copies = sources_and_copies(rows, Preparation(language="en"), settings, 0)
    assert copies.empty and len(sources["body"][0].split()) == 5 and sources["body"][1] == "no water today"
