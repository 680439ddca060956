"""Hot spots and topics, found without labels."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus, Curation, read_corpus
from govtext_core.explore import clustering
from govtext_core.explore.groups import Groups
from govtext_core.explore.heat import likes, rank
from govtext_core.explore.hotspots import find_matters
from govtext_core.explore.periods import Period
from govtext_core.explore.rankings import rankings
from govtext_core.explore.topics import find_topics
from govtext_core.i18n import UserError
from govtext_core.tables.roles import Roles
from govtext_core.text.normalising import normalise
from govtext_core.workspace.corpora import SAMPLE
from tests import samples


def of_bodies(bodies, curation=None, **columns):
    roles = Roles(body="text", time="time" if "time" in columns else None)
    return Corpus(pd.DataFrame({"text": bodies, **columns}), roles, curation or Curation())


def test_the_two_matters_planted_in_the_sample_rank_first_and_are_named(tmp_path):
    corpus = read_corpus(SAMPLE)
    find_matters(corpus).save(tmp_path)
    groups = Groups.load(tmp_path)
    texts = corpus.messages["title"] + corpus.messages["body"]
    hottest = rank(corpus, groups.members["group"], Period.of(corpus.times)).index
    for group, place in zip(hottest[:2], ["芦洲新城", "汐悦府"], strict=True):
        rows = groups.rows(group)
        assert len(rows) >= 18
        assert texts[rows].str.contains(place).mean() >= 0.9
        assert place in groups.names["title"][group]
        assert place in groups.names["place"][group]
        assert groups.members["typicality"][rows].is_monotonic_decreasing
    for group, title in groups.names["title"].items():
        theirs = pd.Series(normalise(texts[groups.rows(group)].tolist()))
        for term in title.lower().split(" · "):
            assert theirs.str.contains(term, regex=False).mean() > 0.5


def test_a_narrow_grain_gives_smaller_groups_than_a_broad_one():
    corpus = read_corpus(SAMPLE)
    broad, narrow = (find_matters(corpus, grain).members["group"] for grain in ("broad", "narrow"))
    assert narrow.value_counts().mean() < broad.value_counts().mean()


def planted(groups, size, seed=0):
    """Shuffled rows with 8 of their group's 16 columns, and 4 of 50 columns that all groups use."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat(np.arange(groups), size))
    own = rng.random((len(truth), 16)).argsort()[:, :8] + 50 + 16 * truth[:, None]
    columns = np.hstack([rng.random((len(truth), 50)).argsort()[:, :4], own])
    cells = np.full(columns.size, 12**-0.5), (np.repeat(np.arange(len(truth)), 12), columns.ravel())
    return csr_array(cells), truth


@pytest.mark.parametrize("shapes", [[(30, 20), (300, 20)], [(3, 200), (3, 2000)]], ids=["more", "larger"])
def test_ten_times_the_rows_need_about_ten_times_the_comparisons(monkeypatch, shapes):
    compared, products = [], clustering.products

    def counted(left, right, pairs):
        compared[-1] += pairs.shape[1]
        return products(left, right, pairs)

    monkeypatch.setattr(clustering, "products", counted)
    for groups, size in shapes:
        compared.append(0)
        vectors, truth = planted(groups, size)
        found = clustering.cluster(vectors, 0.2)
        assert len(set(found)) == len(set(zip(found, truth, strict=True))) == groups
    assert compared[1] < 16 * compared[0]


def test_short_messages_are_not_grouped_by_one_shared_word():
    corpus = of_bodies(["stolen card wallet", "card delivery delayed"] * 4)
    assert sorted(find_matters(corpus).named().value_counts().items()) == [
        ("card delivery delayed", 4),
        ("stolen card wallet", 4),
    ]


def test_stripped_phrases_and_augmented_copies_make_no_hot_spot():
    stock = "市民来电反映希望部门核实处理"
    bodies = [stock + word for word in ("路灯", "学费", "污水", "社保")]
    assert len(find_matters(of_bodies(bodies)).members) == 4
    assert find_matters(of_bodies(bodies, Curation(stripped=(stock,)))).members.empty
    copies = of_bodies(bodies, source_id=["1"] * 4, augmentation=["", "swap", "swap", "swap"])
    assert find_matters(copies).members.empty


@pytest.mark.parametrize("bodies", [["水"], ["", "", "", ""], ["!!!", "???", "...", "123"]])
def test_messages_with_nothing_in_common_have_no_hot_spots_and_no_topics(tmp_path, bodies):
    find_matters(of_bodies(bodies)).save(tmp_path)
    assert Groups.load(tmp_path).within(pd.RangeIndex(4), 3).members.empty
    with pytest.raises(UserError, match="too few words"):
        find_topics(of_bodies(bodies), 6)


def test_identical_messages_are_one_hot_spot():
    groups = find_matters(of_bodies(["路灯坏了没人维修"] * 500))
    assert groups.members["group"].value_counts().tolist() == [500]


def test_heat_counts_writers_growth_and_the_root_of_the_likes():
    corpus = of_bodies(
        ["text"] * 7,
        time=["2026-01-01", "2026-05-10", "2026-05-20", "2026-06-10", "2026-06-20", "2026-06-30 18:00", ""],
        留言用户=["a", "a", "a", "b", "", "", "c"],
        点赞数=["1,000", "600", "many", "-5", "", "1", "3"],
    )
    ranked = rank(corpus, pd.Series([0, 0, 0, 1, 1, 1, 1]), Period.of(corpus.times))
    assert ranked.to_dict("index") == {
        0: {"messages": 3, "writers": 1, "growth": -3, "likes": 1600, "heat": 1 + 20},
        1: {"messages": 4, "writers": 4, "growth": 3, "likes": 4, "heat": 4 + 3 + 1},
    }


def test_an_export_that_ends_in_mid_period_changes_no_growth():
    """Two subjects keep their shares for three days. Then the export thins out, with stragglers for weeks."""
    times = [
        *pd.date_range("2026-03-01", "2026-03-04 03:00", freq="6min"),
        *pd.date_range("2026-03-09", periods=6, freq="W"),
    ]
    corpus = of_bodies(["text"] * len(times), time=times)
    period = Period.covered(corpus.times)
    assert period == Period(pd.Timestamp("2026-03-01"), pd.Timestamp("2026-03-03"))
    groups = pd.Series(np.arange(len(times)) % 3 // 2)
    for days in (period, Period(period.first, pd.Timestamp("2026-03-04"))):
        assert rank(corpus, groups, days)["growth"].abs().max() <= 1


def test_a_last_day_that_stops_at_noon_is_not_covered():
    times = pd.date_range("2026-03-01", "2026-03-10 12:00", freq="10min").to_series()
    assert Period.covered(times).last == pd.Timestamp("2026-03-09")
    assert Period.covered(times[:"2026-03-09 23:00"]).last == pd.Timestamp("2026-03-09")


def test_calls_for_an_operator_come_after_smaller_matters():
    corpus = of_bodies(["要求话务员回电"] * 9 + ["路灯坏了没人维修"] * 3)
    assert rankings(corpus, {"matters": find_matters(corpus)})["matters"]["messages"].tolist() == [3, 9]


def test_a_name_that_a_crowd_shares_is_not_one_writer():
    ranked = rank(of_bodies(["text"] * 30, user=["anonymous"] * 30), pd.Series([0] * 30), None)
    assert ranked["writers"].tolist() == [30]


@pytest.mark.parametrize(
    ("header", "found"),
    [("点赞数", True), ("點贊量（次）", True), ("Like_Count", True), ("反对数", False), ("dislikes", False)],
)
def test_likes_are_found_by_their_header(header, found):
    assert (likes(of_bodies(["text"], **{header: [3]}), pd.Index([0])) is not None) == found


def test_a_mistyped_year_does_not_move_the_recent_days():
    times = pd.Series([*pd.date_range("2026-01-01", "2026-06-30"), pd.Timestamp("2062-03-01"), pd.NaT])
    assert Period.of(times).recent() == Period(pd.Timestamp("2026-06-01"), pd.Timestamp("2026-06-30"))
    assert Period.of(times[-1:]) is None


@pytest.mark.parametrize("language", ["zh", "en"])
def test_topics_follow_the_subjects_and_are_named_by_their_words(language):
    corpus = samples.corpus(60, language)
    topics = find_topics(corpus, 3).named()
    table = pd.crosstab(topics, corpus.labels)
    assert table.max().sum() >= 0.9 * len(corpus)
    for name, label in table.idxmax(axis=1).items():
        assert name.split(" · ")[0] in samples.TOPICS[language][label]
