import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from govtext_core.corpus.cleaning import left_out
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.corpus.splitting import Splitting, folds, split
from govtext_core.i18n import UserError
from tests import samples


def with_repeats(table):
    repeats = table.iloc[::2].assign(content=lambda rows: rows["content"] + "，谢谢")
    return pd.concat([table, repeats], ignore_index=True), repeats.index


@pytest.mark.parametrize("language", ["zh", "en"])
def test_near_duplicates_stay_on_one_side(language):
    table = samples.table(language=language)
    doubled, repeated = with_repeats(table)
    parts = split(Corpus(doubled, samples.ROLES), Splitting())
    assert parts[repeated].tolist() == parts[len(table) :].tolist()
    assert set(parts) == {"train", "validation", "test"}


def test_stock_phrases_do_not_make_messages_duplicates():
    table = samples.table()
    table["content"] = (
        "市民来电反映以下情况，"
        + table["content"]
        + "。请承办单位在五个工作日内核实处理，并将办理结果电话答复市民，同时反馈热线中心。"
    )
    assert Corpus(table, samples.ROLES).groups.nunique() > 0.95 * len(table)


def test_every_class_gives_its_share_to_the_test():
    corpus = samples.corpus(50)
    counts = pd.crosstab(corpus.labels, split(corpus, Splitting()))
    assert counts["test"].tolist() == [10, 10, 10] and counts["validation"].tolist() == [4, 4, 4]


def test_the_split_follows_the_messages_and_the_seed_but_not_their_order():
    corpus = samples.corpus()
    parts = split(corpus, Splitting())
    shuffled = corpus.table.sample(frac=1, random_state=1)
    again = split(Corpus(shuffled.reset_index(drop=True), samples.ROLES), Splitting())
    assert again.tolist() == parts[shuffled.index].tolist()
    assert not split(corpus, Splitting(seed=1)).equals(parts)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=30), st.floats(0, 0.9), st.integers(0, 99))
def test_every_class_keeps_a_training_row_and_no_group_is_divided(labels, test_size, seed):
    table, _ = with_repeats(samples.table().head(len(labels)))
    corpus = Corpus(table.assign(department=(labels * 2)[: len(table)]), samples.ROLES)
    parts = split(corpus, Splitting(test_size=test_size, seed=seed))
    assert set(corpus.labels[parts == "train"]) == set(labels)
    assert (parts.groupby(corpus.groups).nunique() == 1).all()


def test_a_split_by_time_tests_on_the_latest():
    table = samples.table().assign(date=pd.date_range("2026-01-01", periods=120))
    corpus = Corpus(table, samples.ROLES.model_copy(update={"time": "date"}))
    parts = split(corpus, Splitting(by_time=True))
    assert corpus.times[parts == "test"].min() > corpus.times[parts == "train"].max()
    with pytest.raises(UserError, match="time column"):
        split(samples.corpus(), Splitting(by_time=True))


def test_folds_keep_groups_whole_and_classes_even():
    labels, groups = np.repeat([0, 1], 20), np.arange(40) // 2
    fold = folds(labels, groups, 5, seed=0)
    assert (fold[::2] == fold[1::2]).all()
    assert (pd.crosstab(labels, fold) == 4).all(axis=None)


def test_cleaning_names_the_reason_for_each_row():
    rows = [
        ("", "水管漏水", "住建"),
        ("", " ", "住建"),
        ("", "水管漏水", "住建"),
        ("", "水管漏水", "城管"),
        ("路灯", "", ""),
    ]
    corpus = Corpus(pd.DataFrame(rows, columns=["subject", "content", "department"]), samples.ROLES)
    assert left_out(corpus).tolist() == ["", "empty", "duplicate", "", "unlabelled"]
    assert corpus.ids.is_unique


def test_corrections_and_renaming_leave_the_file_alone():
    table = samples.table(1)
    curation = Curation(
        renamed={"department": {"教育文体": "教育", "环境保护": ""}, "other": {"交通运输": ""}}
    )
    corpus = Corpus(table, samples.ROLES, curation, corrections={0: "教育文体"})
    assert corpus.labels.tolist() == ["教育", "教育", ""]
    assert table.equals(samples.table(1))
