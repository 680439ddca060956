from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.corpus.curating import as_in_the_file, with_names, word_list
from govtext_core.explore import terms
from govtext_core.explore.overview import Replies, cross_table, length_bands, periods
from govtext_core.explore.phrases import GIVEAWAY, STOCK, request_addressees, telling_phrases
from govtext_core.explore.repeats import repeat_groups, repeated_rows
from govtext_core.explore.search import holding, search
from govtext_core.i18n import UserError
from govtext_core.tables.roles import Roles
from govtext_core.training.run import train
from tests import samples


def corpus_of(bodies, **columns):
    roles = Roles(body="body", **{role: role for role in ("label", "time") if role in columns})
    return Corpus(pd.DataFrame({"body": bodies, **columns}), roles)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_class_is_told_by_its_own_words(language):
    corpus = samples.corpus(language=language)
    for label, words in samples.TOPICS[language].items():
        found = terms.distinctive_terms(corpus, corpus.labels.index[corpus.labels == label], count=5)
        assert len(found) == 5 and set(found.index) <= set(words.split()) and found.is_monotonic_decreasing


def test_rows_that_the_sample_passes_over_still_have_terms(monkeypatch):
    monkeypatch.setattr(terms, "_MOST_ROWS", 10)
    corpus = corpus_of(["公交线路太少"] * 500 + ["电梯经常故障"] * 4)
    assert not terms.term_matrix(corpus).rows.isin(range(500, 504)).any()
    assert "电梯" in terms.distinctive_terms(corpus, corpus.table.index[500:])


def test_stop_words_and_the_dictionary_change_the_terms():
    corpus = corpus_of(["芦洲新城噪音"] * 5 + ["公交线路"] * 5)
    edited = replace(corpus, curation=Curation(dictionary=("芦洲新城",), stop_words=("噪音",)))
    assert "噪音" in terms.distinctive_terms(corpus, corpus.table.index[:5])
    assert terms.distinctive_terms(edited, corpus.table.index[:5]).index.tolist() == ["芦洲新城"]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("", [0, 1, 2, 3]),
        ("a市 电梯", [0, 1]),
        ("电梯 -故障", [1]),
        ('"top up"', [2]),
        ("top up", [2, 3]),
        (r"[.*\^", [3]),
        (".+", []),
    ],
)
def test_search_ignores_spelling_and_takes_marks_as_text(query, rows):
    corpus = corpus_of(["Ａ市電梯故障", "A市电梯", "Top up", r"up top [.*\^"])
    assert search(corpus, corpus.table.index, query).tolist() == rows


def test_a_term_is_a_whole_word_and_the_last_day_is_included():
    times = ["2026-01-01 08:00", "2026-01-02 23:59", "2026-01-03 00:00"]
    corpus = corpus_of(["the bus is late", "my business", "bus"], time=times)
    assert holding(corpus, corpus.table.index, "bus", whole_words=True).tolist() == [0, 2]
    assert search(corpus, corpus.table.index, "", [date(2026, 1, 2)] * 2).tolist() == [1]


def test_every_message_falls_in_one_band():
    assert length_bands(pd.Series([0, 9, 10, 10**6])).tolist() == ["0–10", "0–10", "10–20", "≥5000"]
    times = pd.Series(pd.to_datetime(["1900-01-01", None, *["2026-03-01"] * 200, *["2026-03-04"] * 200]))
    counts = periods(times)[0].value_counts(sort=False)
    assert counts.tolist() == [1, 200, 0, 0, 200] and counts.index[1] == "2026-03-01"


def test_a_cross_table_counts_messages_with_both_labels():
    counts = cross_table(pd.Series(["b", "a", "a", "a", ""]), pd.Series(["x", "x", "y", "x", "x"]))
    assert counts.to_dict("index") == {"a": {"x": 2, "y": 1}, "b": {"x": 1, "y": 0}}


def test_time_to_reply_leaves_out_what_cannot_be():
    replied = ["2026-01-04 12:00", "2026-01-06 12:00", "2026-01-02", "2026-01-01 12:00", ""]
    corpus = corpus_of(list("vwxyz"), label=list("aabbb"), time=["2026-01-02 12:00"] * 5, replied=replied)
    replies = Replies.of(corpus, "replied")
    assert replies.reversed.tolist() == [3]
    assert replies.by(corpus.labels)[["messages", "replies", "median"]].to_numpy().tolist() == [
        [2, 2, 3],
        [3, 1, 0],
    ]


def test_only_different_labels_are_a_conflict():
    bus, lift = "三路公交每天早上都要等四十分钟才来一辆", "小区二栋的电梯这个月已经坏了三次没有人修"
    bodies = [bus, bus + "啊", bus + "呢", lift, lift + "吗", "学校补课", "", ""]
    corpus = corpus_of(bodies, label=["交通", "", "交通", "住建", "市监", "教育", "交通", "教育"])
    groups = repeat_groups(repeated_rows(corpus), corpus.labels)
    assert groups.to_numpy().tolist() == [[0, 3, "交通", False], [3, 2, "住建 / 市监", True]]


@pytest.fixture(scope="module")
def hotline():
    """Operators open and close every order alike. One department has a single order."""
    table = samples.table()
    table.loc[0, "department"] = "市气象局"
    table["content"] = "市民来电反映" + table["content"] + "，已转" + table["department"] + "办理"
    return Corpus(table, samples.ROLES)


def test_stock_phrases_and_giveaways_are_found_and_subjects_are_not(hotline):
    found = telling_phrases(hotline).groupby("kind")["phrase"].agg(set)
    assert found[STOCK] == {"市民来电反映"}
    assert found[GIVEAWAY] == {f"已转{name}办理" for name in hotline.labels}
    assert GIVEAWAY not in set(telling_phrases(samples.corpus())["kind"])


def test_closing_requests_are_counted_by_their_addressee():
    endings = ["请交警核实处理", "请交警处理", "请城管核实", "谢谢"]
    corpus = corpus_of([f"路口的红绿灯坏了三天，{ending}" for ending in endings])
    assert request_addressees(corpus).to_dict() == {"交警": 0.5, "城管": 0.25}


def test_english_stock_phrases_need_no_labels():
    bodies = "To whom it may concern, " + samples.table(language="en")["content"]
    assert telling_phrases(corpus_of(bodies))["phrase"].tolist() == ["to whom it may concern"]


def test_a_stripped_giveaway_no_longer_steers_the_model(hotline):
    stripped = replace(hotline, curation=Curation(stripped=tuple(telling_phrases(hotline)["phrase"])))
    assert GIVEAWAY not in set(telling_phrases(stripped)["kind"])
    asked = samples.messages("附近居民希望解决，已转交通运输办理", "附近居民希望解决，已转教育文体办理")
    assert train(hotline).router.route(asked)["predicted"].tolist() == ["交通运输", "教育文体"]
    assert train(stripped).router.route(asked)["confidence"].nunique() == 1


@pytest.mark.parametrize("bodies", [[""], ["", "！", "1"], ["好"] * 30])
def test_a_corpus_with_hardly_any_text_has_no_phrases_or_terms(bodies):
    corpus = corpus_of(bodies, label=[str(at % 2) for at in range(len(bodies))])
    assert telling_phrases(corpus).empty and terms.distinctive_terms(corpus, corpus.table.index[:1]).empty


def test_classes_are_merged_set_aside_and_restored():
    classes = ["Roads", "Streets", "Other"]
    merged = with_names(Curation(), "label", {"Streets": " roads ", "Other": ""}, classes)
    corpus = replace(corpus_of(list("xyz"), label=classes), curation=merged)
    assert corpus.labels.tolist() == ["Roads", "Roads", ""] and corpus.table["label"].tolist() == classes
    assert as_in_the_file(merged, "label", ["Other"]).renamed["label"] == {"Streets": "Roads"}
    renamed = with_names(merged, "label", {"Roads": "Ways"}, classes)
    assert replace(corpus, curation=renamed).labels.tolist() == ["Ways", "Ways", ""]
    with pytest.raises(UserError, match="one class must stay"):
        with_names(merged, "label", {"Roads": "", "Streets": ""}, classes)


def test_search_finds_a_message_by_its_number_or_the_end_of_a_long_one():
    numbers = ["12", "112", "HK2026030500417"]
    corpus = Corpus(
        pd.DataFrame({"body": ["路灯", "水管", "噪音"], "id": numbers}), Roles(body="body", id="id")
    )
    queries = ["12", "hk2026030500417", "00417", "417", "-12"]
    assert [search(corpus, corpus.table.index, one).tolist() for one in queries] == [
        [0],
        [2],
        [2],
        [],
        [1, 2],
    ]


def test_a_pasted_list_is_read_however_it_is_divided():
    assert word_list(" 甲乙、丙丁，top up\r\n\n甲乙") == ("甲乙", "丙丁", "top up")
