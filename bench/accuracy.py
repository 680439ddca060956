"""Models against the recipe on the same grouped folds.

    python -m bench.accuracy FILE... [--models linear btcam btcam:paper btcam+tda] [--folds 1] [--long-tail]

The data is always cut into five folds; --folds says how many of them are tested. The recipe learns from
all the other rows. A model gives a tenth of them to validation, as it does in the product.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

import govtext_core as govtext
from bench.recipe import recipe
from govtext_core.analysis.comparison import paired_gain
from govtext_core.corpus.cleaning import left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, UNUSED, VALIDATION, folds
from govtext_core.text.preparation import joined


def fold_parts(corpus: Corpus, number: int, seed: int, long_tail: bool) -> pd.Series:
    kept = corpus.labels[left_out(corpus) == ""]
    is_test = folds(kept.to_numpy(), corpus.groups[kept.index].to_numpy(), 5, seed) == number
    rest = kept[~is_test].sample(frac=1, random_state=seed)
    if long_tail:  # a hotline's shape, in training and in the test: the Nth class has 1/N of the first's rows
        ranks = pd.Series(np.random.default_rng(seed).permutation(kept.nunique()) + 1, sorted(kept.unique()))
        rest = rest[rest.groupby(rest).cumcount() < 1 + 200 / rest.map(ranks)]
        is_test &= kept[is_test].groupby(kept).cumcount().reindex(kept.index) < 50 / kept.map(ranks)
    parts = pd.Series(UNUSED, corpus.table.index)
    parts[kept.index[is_test]] = TEST
    is_validation = folds(rest.to_numpy(), corpus.groups[rest.index].to_numpy(), 10, seed) == 0
    parts[rest.index] = np.where(is_validation & rest.duplicated(), VALIDATION, TRAIN)
    return parts


def predict(spec: str, corpus: Corpus, parts: pd.Series, options: argparse.Namespace) -> pd.DataFrame:
    if spec == "recipe":
        learn, test = parts.isin([TRAIN, VALIDATION]), parts == TEST
        fitted = recipe(corpus.language).fit(joined(corpus.messages[learn]), corpus.labels[learn])
        return pd.DataFrame(
            {"label": corpus.labels[test], "predicted": fitted.predict(joined(corpus.messages[test]))}
        )
    name, _, method = spec.partition("+")
    model, _, preset = name.partition(":")
    plan = govtext.Plan(
        model=model,
        preset=preset or "tuned",
        settings=dict(setting.split("=") for setting in options.set),
        augmentation=govtext.Augmentation(method=method) if method else None,
        seed=options.seed,
        minutes=options.minutes,
    )
    return govtext.train(corpus, plan, parts=parts).predictions


def calibration_error(predictions: pd.DataFrame) -> float:
    """Expected calibration error, over ten bins of equal width."""
    gap = predictions["confidence"] - (predictions["label"] == predictions["predicted"])
    return gap.groupby((predictions["confidence"] * 10).clip(upper=9).astype(int)).sum().abs().sum() / len(
        gap
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--models", nargs="+", default=["linear"])
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE")
    parser.add_argument("--long-tail", action="store_true")
    options = parser.parse_args()
    print(
        "| Corpus | Model | Accuracy (95%) | Macro-F1 | Fewer errors | p | ECE | Seconds a fold |\n"
        + "|---" * 8
        + "|"
    )
    for file in options.files:
        corpus = govtext.read_corpus(file)
        splits = [
            fold_parts(corpus, number, options.seed, options.long_tail) for number in range(options.folds)
        ]
        right = {}
        for spec in ["recipe", *options.models]:
            began = time.perf_counter()
            predictions = pd.concat([predict(spec, corpus, parts, options) for parts in splits])
            seconds = (time.perf_counter() - began) / len(splits)
            right[spec] = (predictions["label"] == predictions["predicted"]).to_numpy()
            scores = govtext.Scores.of(predictions["label"], predictions["predicted"])
            gain = paired_gain(right["recipe"], right[spec])
            cells = [
                file.stem,
                spec,
                "{:.3f} ({:.3f}–{:.3f})".format(*scores.accuracy),
                f"{scores.macro_f1.value:.3f}",
            ]
            cells += (
                [
                    f"{gain.value / (1 - right['recipe'].mean()):.1%}",
                    f"{gain.p_value:.3f}",
                    f"{calibration_error(predictions):.3f}",
                ]
                if spec != "recipe"
                else [""] * 3
            )
            print("|", " | ".join(cells), f"| {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
