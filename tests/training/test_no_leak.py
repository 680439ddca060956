"""No test row, or copy of one, reaches anything that learns."""

import numpy as np
import pandas as pd
import pytest

from govtext_core import Augmentation, Plan, augmented_table, read_corpus, save_router, train, write_table
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import Splitting, split
from govtext_core.models.linear.model import Linear
from tests import samples
from tests.models.test_contract import quick_plan


@pytest.fixture
def seen(monkeypatch):
    """The tables that the model's `fit` is given."""
    tables, fit = {}, Linear.fit

    def spy(model, train, validation, unlabelled, progress):
        tables.update(train=train, validation=validation, unlabelled=unlabelled)
        return fit(model, train, validation, unlabelled, progress)

    monkeypatch.setattr(Linear, "fit", spy)
    return tables


def saved_bytes(run, folder):
    save_router(run.router, folder)
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["linear", "btcam"])
def test_the_saved_model_is_the_same_whatever_the_test_rows_say(name, tmp_path):
    """This covers all that is learned at once: topics, synonyms, vocabulary, weights and thresholds."""
    corpus = samples.corpus(20)
    plan = quick_plan(name).model_copy(update={"augmentation": Augmentation(copies=1)})
    parts = split(corpus, Splitting())

    def model_with_other_text_in(part):
        table = corpus.table.copy()
        table.loc[parts == part, "content"] = [
            f"秘密档案{chr(0x5000 + row) * 9}" for row in parts.index[parts == part]
        ]
        return saved_bytes(train(Corpus(table, samples.ROLES), plan, parts=parts), tmp_path / part)

    model = saved_bytes(train(corpus, plan, parts=parts), tmp_path / "model")
    assert model_with_other_text_in("test") == model
    assert model_with_other_text_in("validation") != model


def test_copies_are_made_after_the_split_and_of_training_rows_only(seen):
    run = train(samples.corpus(), Plan(augmentation=Augmentation(copies=2)))
    assert seen["train"]["is_copy"].sum() == 2 * (run.parts == "train").sum()
    assert set(run.parts[seen["train"].index]) == {"train"}
    assert not seen["validation"]["is_copy"].any()
    assert "department" not in seen["train"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_in_an_augmented_file_copies_follow_their_source(seen, tmp_path, suffix):
    table = augmented_table(samples.corpus(), Augmentation(method="eda", copies=3))
    # Rows that are reordered or deleted in Excel, and a copy changed beyond recognition, alter nothing.
    table = table.drop(index=range(5)).sample(frac=1, random_state=0)
    table.loc[table["augmentation"] != "", "content"] = samples.table(200, seed=9)["content"][:360].to_numpy()
    write_table(table, tmp_path / f"augmented{suffix}")
    corpus = read_corpus(tmp_path / f"augmented{suffix}")
    run = train(corpus)
    sources, is_copy = corpus.table["source_id"], corpus.table["augmentation"] != ""
    held_out = run.parts.isin(["validation", "test"])
    assert held_out.sum() > 25 and not (held_out & is_copy).any()
    assert set(sources[seen["train"].index]) == set(sources[~held_out & ~is_copy])
    assert len(seen["train"]) == 4 * (~held_out & ~is_copy).sum()


def test_an_unlabelled_repeat_of_a_test_row_is_not_learned_from(seen):
    table = samples.table()
    repeats = table.assign(content=table["content"] + "！", department="")
    run = train(Corpus(pd.concat([table, repeats], ignore_index=True), samples.ROLES))
    assert np.array_equal(seen["unlabelled"].index - len(table), np.flatnonzero(run.parts == "train"))
