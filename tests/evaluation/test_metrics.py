import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from bench.intervals import coverage
from govtext_core.evaluation.comparison import on_common_rows, paired_gain
from govtext_core.evaluation.metrics import Scores, written_share


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abce")), min_size=1, max_size=60))
def test_figures_agree_with_scikit_learn(pairs):
    labels, predicted = map(pd.Series, zip(*pairs, strict=True))
    scores = Scores.of(labels, predicted)
    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(labels, predicted))
    for estimate, average in ((scores.macro_f1, "macro"), (scores.weighted_f1, "weighted")):
        assert estimate.value == pytest.approx(metrics.f1_score(labels, predicted, average=average))
        assert estimate.low <= estimate.value <= estimate.high
    assert scores.confusion.to_numpy().sum(axis=1).tolist() == [
        sum(labels == name) for name in scores.confusion
    ]


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        labels = rng.integers(3, size=300)
        predicted = np.where(rng.random(300) < 0.8, labels, (labels + 1) % 3)
        scores = Scores.of(pd.Series(labels.astype(str)), pd.Series(predicted.astype(str)))
        covered.append([low <= 0.8 <= high for _, low, high in scores.headline.values()])
    assert (abs(np.mean(covered, axis=0) - 0.95) < 0.04).all()


def test_macro_f1_covers_the_truth_with_three_rows_a_class():
    covered = coverage(classes=77, skew=0.2, rows=200, tests=200)
    assert covered["own estimate"] == 1
    assert 0.88 <= covered["population"] < 1


def test_where_many_classes_have_no_test_row_it_covers_the_mean_of_such_tests():
    covered = coverage(classes=190, skew=1.2, rows=700, tests=200)
    assert covered["own estimate"] == 1
    assert 0.93 <= covered["mean of such tests"] < 1


def test_a_few_right_answers_are_no_certainty():
    labels = pd.Series(["a", "b", "a", "b"])
    assert all(low < 0.6 for _, low, _high in Scores.of(labels, labels).headline.values())
    assert [written_share(1, 4), written_share(0.75, 4), written_share(0.75, 20)] == ["4/4", "3/4", "75.0%"]


def test_the_paired_test_counts_only_disagreements():
    a, b = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [900, 15, 3, 82], axis=1)
    gain = paired_gain(a, b)
    assert gain.value == pytest.approx(0.012) and 0 < gain.low < gain.value < gain.high and gain.is_real
    assert gain.p_value == pytest.approx(binomtest(3, 18).pvalue)
    assert not paired_gain(a, a).is_real


def test_runs_are_compared_on_rows_that_all_were_tested_on():
    first = pd.DataFrame({"label": ["a", "b", "c"]}, [1, 2, 3])
    second = pd.DataFrame({"label": ["b", "c", "d"]}, [2, 3, 4])
    assert [table.index.tolist() for table in on_common_rows([first, second])] == [[2, 3], [2, 3]]
