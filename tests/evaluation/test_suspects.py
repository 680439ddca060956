from dataclasses import replace

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.suspects import out_of_fold, suspects
from govtext_core.i18n import UserError
from tests import samples

WRONG = [0, 30, 60]


@pytest.fixture(scope="module")
def corpus():
    """Three wrong labels, of which one was entered five times more; a class of one; a row with no label."""
    table = samples.table()
    table.loc[WRONG, "department"] = "环境保护"
    table.loc[7, "department"], table.loc[8, "department"] = "民政", ""
    repeats = table.loc[[0] * 5].assign(content=lambda rows: rows["content"] + list("啊呀吧呢嘛"))
    return Corpus(pd.concat([table, repeats], ignore_index=True), samples.ROLES)


@pytest.fixture(scope="module")
def predictions(corpus):
    return out_of_fold(corpus)


def test_wrong_labels_are_flagged_and_repeats_do_not_vouch_for_each_other(corpus, predictions):
    ranked = suspects(corpus, predictions)
    assert set(ranked.index) == {*WRONG, *range(120, 125)}
    assert set(ranked["predicted"]) == {"交通运输"}
    assert ranked["belief"].is_monotonic_increasing
    assert predictions.index.tolist() == [row for row in range(125) if row != 8]


def test_a_label_that_was_fixed_or_kept_leaves_the_list(corpus, predictions):
    checked = replace(corpus, corrections={30: "交通运输", 60: "环境保护"})
    assert set(suspects(checked, predictions).index) == {0, *range(120, 125)}


def test_an_undone_fix_is_suspect_again_without_new_predictions(corpus):
    while_fixed = out_of_fold(replace(corpus, corrections={30: "交通运输"}))
    assert suspects(corpus, while_fixed).at[30, "belief"] < 0.2


def test_two_messages_are_too_few():
    with pytest.raises(UserError, match="too few"):
        out_of_fold(Corpus(samples.table().head(2), samples.ROLES))


def test_a_fold_may_be_empty():
    assert len(out_of_fold(samples.corpus(per_class=1))) == 3
