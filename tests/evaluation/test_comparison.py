"""Paired gains, and runs summed up over seeds."""

import numpy as np
import pytest
from scipy.stats import multinomial

from govtext_core.corpus.curating import with_names
from govtext_core.evaluation.comparison import paired_gain
from govtext_core.training.plan import Plan
from govtext_core.training.run import train
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.runs import add_run, list_runs
from govtext_core.workspace.seeds import means_over_seeds
from govtext_core.workspace.store import Workspace
from tests import samples


def gain(wins, losses, rows):
    first = np.arange(rows) >= wins
    return paired_gain(first, np.arange(rows) < rows - losses)


def test_the_interval_excludes_zero_exactly_when_the_gain_is_real_and_it_covers():
    counts = [(wins, losses) for wins in range(25) for losses in range(10)]
    gains = [gain(wins, losses, 240) for wins, losses in counts]
    assert all((one.low > 0 or one.high < 0) == one.is_real for one in gains)
    assert all(one.low < one.value < one.high for one in gains)
    chances = multinomial(240, [0.04, 0.01, 0.95]).pmf([(*pair, 240 - sum(pair)) for pair in counts])
    assert 0.95 < chances @ [one.low <= 0.03 <= one.high for one in gains] < 0.99


def test_means_follow_corrections_and_keep_apart_runs_that_learned_other_classes(tmp_path):
    saved = add_corpus(Workspace(tmp_path / "workspace"), "sample", samples.corpus(15))
    first = add_run(saved.workspace, saved.id, "first", train(saved.open(), Plan()))
    names, classes = {"环境保护": "交通运输"}, saved.open().labels.unique()
    saved.change_curation(lambda stored: with_names(stored, "department", names, classes))
    saved = find_corpus(saved.workspace, saved.id)
    add_run(saved.workspace, saved.id, "second", train(saved.open(), Plan(seed=1)))
    decisions.record(saved, first.predictions.index[:1], ["卫生计生"], "clerk")
    means = means_over_seeds(list_runs(saved.workspace)).set_index("classes")
    assert means["size"].to_dict() == {2: 1, 3: 1}
    assert means.at[3, "mean"] == pytest.approx(first.record.accuracy - 1 / len(first.predictions))
