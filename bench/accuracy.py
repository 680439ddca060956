"""Models against the recipe on the same grouped folds.

    python -m bench.accuracy FILE... [--models linear btcam:paper best,encoder=NAME linear+tda,copies=5]

A model is written NAME[:PRESET][,SETTING=VALUE...][+AUGMENTATION[,SETTING=VALUE...]].
The data is always cut into five folds; --folds says how many of them are tested. The recipe learns from
all the other rows. A model gives a tenth of them to validation, as it does in the product.
With --by-time, each of the latest tenths is tested in turn, and only what came before it is learned from.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

import govtext_core as govtext
from bench.recipe import recipe
from govtext_core.corpus.cleaning import left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, UNUSED, VALIDATION, folds, periods
from govtext_core.evaluation.comparison import paired_gain
from govtext_core.text.preparation import joined

COLUMNS = [
    *["Corpus", "Model", "Accuracy (95%)", "Macro-F1", "g-mean", "Recall of the 3 smallest"],
    *["Fewer errors", "p", "ECE", "Routed, right", "At 95% in hindsight", "Seconds a fold"],
]


def fold_parts(corpus: Corpus, number: int, options: argparse.Namespace) -> pd.Series:
    kept, seed = corpus.labels[left_out(corpus) == ""], options.seed
    groups = corpus.groups[kept.index].to_numpy()
    if options.by_time:
        period = periods(corpus.times[kept.index], groups, 10)
        kept, is_test = kept[period >= number], period[period >= number] == number
    else:
        is_test = folds(kept.to_numpy(), groups, 5, seed) == number
    rest = kept[~is_test].sample(frac=1, random_state=seed)
    if options.small_classes:
        rest = rest[~rest.isin(smallest_classes(corpus)) | (rest.groupby(rest).cumcount() < 30)]
    parts = pd.Series(UNUSED, corpus.table.index)
    parts[kept.index[is_test]] = TEST
    is_validation = folds(rest.to_numpy(), corpus.groups[rest.index].to_numpy(), 10, seed) == 0
    parts[rest.index] = np.where(is_validation & rest.duplicated(), VALIDATION, TRAIN)
    return parts


def smallest_classes(corpus: Corpus) -> pd.Index:
    return corpus.labels[left_out(corpus) == ""].value_counts().index[-3:]


def plan(spec: str, options: argparse.Namespace) -> govtext.Plan:
    def parse(text: str) -> tuple[str, dict[str, str]]:
        name, *settings = text.split(",")
        return name, dict(setting.split("=") for setting in settings)

    (name, settings), (method, rates) = map(parse, spec.partition("+")[::2])
    model, _, preset = name.partition(":")
    return govtext.Plan(
        model=model,
        preset=preset or "tuned",
        settings=dict(setting.split("=") for setting in options.set) | settings,
        augmentation=govtext.Augmentation(method=method, **rates) if method else None,
        seed=options.seed,
        minutes=options.minutes,
        accuracy=options.promise,
        inputs=options.inputs,
    )


def predict(spec: str, corpus: Corpus, parts: pd.Series, options: argparse.Namespace) -> pd.DataFrame:
    if spec != "recipe":
        return govtext.train(corpus, plan(spec, options), parts=parts).predictions
    learn, test = parts.isin([TRAIN, VALIDATION]), parts == TEST
    fitted = recipe(corpus.language).fit(joined(corpus.messages[learn]), corpus.labels[learn])
    texts = joined(corpus.messages[test])
    scores = np.sort(fitted.decision_function(texts).reshape(len(texts), -1), axis=1)
    gap = scores[:, -1] - scores[:, -2] if scores.shape[1] > 1 else np.abs(scores[:, 0])
    return pd.DataFrame({"label": corpus.labels[test], "predicted": fitted.predict(texts), "gap": gap})


def hindsight(confidence: pd.Series, right: pd.Series) -> float:
    """The share that the best threshold would route at 95%, had the answers been known."""
    accuracy = right[confidence.sort_values(ascending=False).index].expanding().mean()
    return (np.flatnonzero(accuracy >= 0.95).max(initial=-1) + 1) / len(right)


def calibration_error(confidence: pd.Series, right: pd.Series) -> float:
    """Expected calibration error, over ten bins of equal width."""
    bins = (confidence * 10).clip(upper=9).astype(int)
    return (confidence - right).groupby(bins).sum().abs().sum() / len(right)


def figures(corpus: Corpus, predictions: pd.DataFrame, of_recipe: pd.DataFrame) -> list[str]:
    right, baseline = (own["label"] == own["predicted"] for own in (predictions, of_recipe))
    scores = govtext.Scores.of(predictions["label"], predictions["predicted"])
    recalls = right.groupby(predictions["label"]).mean()
    cells = [
        "{:.3f} ({:.3f}–{:.3f})".format(*scores.accuracy),
        f"{scores.macro_f1.value:.3f}",
        f"{np.prod(recalls ** (1 / len(recalls))):.3f}",
        f"{recalls.reindex(smallest_classes(corpus)).mean():.3f}",
    ]
    if predictions is of_recipe:
        return [*cells, "", "", "", "", f"{hindsight(predictions['gap'], right):.1%}"]
    gain, routed = paired_gain(baseline.to_numpy(), right.to_numpy()), predictions["decision"] == "route"
    return [
        *cells,
        f"{gain.value / (1 - baseline.mean()):.1%}",
        f"{gain.p_value:.3f}",
        f"{calibration_error(predictions['confidence'], right):.3f}",
        f"{routed.mean():.1%}, {right[routed].mean():.1%}" if routed.any() else "none",
        f"{hindsight(predictions['confidence'], right):.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--models", nargs="+", default=["linear"])
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--promise", type=float, default=0.95, help="the accuracy that routing must keep")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="for every model")
    parser.add_argument("--label", help="the label column, if it is not the one that is guessed")
    parser.add_argument("--title", help='the title column; "" for none')
    parser.add_argument("--inputs", nargs="+", default=[], metavar="COLUMN", help="not for the recipe")
    parser.add_argument("--rows", type=int, help="a random sample of so many")
    parser.add_argument("--by-time", action="store_true")
    parser.add_argument("--small-classes", action="store_true", help="the three smallest get 30 examples")
    options = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for file in options.files:
        corpus, results = govtext.read_corpus(file, label=options.label, title=options.title), {}
        if options.rows:
            sample = corpus.table.sample(options.rows, random_state=options.seed, ignore_index=True)
            corpus = Corpus(sample, corpus.roles)
        splits = [fold_parts(corpus, number, options) for number in range(options.folds)]
        for spec in ["recipe", *options.models]:
            began = time.perf_counter()
            results[spec] = pd.concat([predict(spec, corpus, parts, options) for parts in splits])
            seconds = (time.perf_counter() - began) / len(splits)
            cells = [file.stem, spec, *figures(corpus, results[spec], results["recipe"]), f"{seconds:.1f}"]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
