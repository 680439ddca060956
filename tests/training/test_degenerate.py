"""Degenerate data gets a result or a sentence, never a traceback."""

import pandas as pd
import pytest

from govtext_core import Augmentation, Plan, UserError, evaluate, read_corpus, train
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.summary import summary
from govtext_core.tables.reading import Upload
from tests import samples

TABLE = samples.table(10)


def as_file(table):
    return Upload("file.csv", table.to_csv(index=False).encode())


@pytest.fixture(scope="module")
def router():
    return train(samples.corpus()).router


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.iloc[:0], "no"),
        (TABLE.assign(department="住建局"), "two classes"),
        (TABLE.assign(department=""), "two classes"),
        (TABLE.assign(department=[f"部门{row}" for row in TABLE.index]), "different value"),
        (TABLE.assign(subject="", content=""), "two classes"),
        (TABLE.assign(subject="", content="请尽快处理"), "same text"),
        (samples.table(1400).assign(department=[f"部门{row // 2}" for row in range(4200)]), "limit"),
    ],
)
def test_what_cannot_be_learned_is_told(table, cause):
    with pytest.raises(UserError, match=cause):
        corpus = read_corpus(as_file(table), title="subject", body="content", label="department")
        summary(corpus)
        train(corpus)


@pytest.mark.parametrize("augmentation", [None, Augmentation(copies=1)])
@pytest.mark.parametrize(
    "table",
    [
        TABLE.head(2),
        TABLE.assign(content=""),
        TABLE.assign(subject="", content=[chr(0x1F600 + row) * 3 for row in TABLE.index]),
        pd.concat([TABLE, TABLE.head(1).assign(content="公交司机" * 90_000)], ignore_index=True),
    ],
    ids=["a message a class", "titles only", "emoji only", "a megabyte"],
)
def test_odd_corpora_train(table, augmentation):
    corpus = Corpus(table, samples.ROLES)
    routed = train(corpus, Plan(augmentation=augmentation)).router.predict(corpus)
    assert routed["confidence"].between(0, 1).all() and len(routed) == len(table)


def test_five_hundred_classes():
    table = samples.table(400).assign(department=[f"部门{row % 500}" for row in range(1200)])
    assert len(train(Corpus(table, samples.ROLES)).router.classes) == 500


def test_labels_that_the_model_has_never_seen_are_errors(router):
    table = TABLE.replace({"department": {"教育文体": "新部门", "交通运输": " 交通運輸 "}})
    scores = evaluate(router, router.read(as_file(table)))
    assert scores.per_class.loc[["新部门", "交通运输"], "recall"].tolist() == [0, 1]


def test_a_file_with_other_headers_is_routed_and_one_with_no_text_is_refused(router):
    renamed = TABLE.set_axis(["标题", "内容", "部门"], axis=1)
    assert router.predict(router.read(as_file(renamed)))["predicted"].tolist() == TABLE["department"].tolist()
    with pytest.raises(UserError):
        router.read(as_file(pd.DataFrame({"likes": range(30), "dislikes": range(30)})))
    with pytest.raises(UserError, match="label"):
        evaluate(router, router.read(as_file(TABLE.drop(columns="department"))))
