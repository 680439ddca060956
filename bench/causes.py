"""Plant each cause of misroutes in a real file, and see which is found: python bench/causes.py FILE

The file needs seven classes of 150 messages or more. The linear model makes the mistakes, out of fold.
"""

import sys

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.evaluation import causes
from govtext_core.evaluation.assignments import on_every_row
from govtext_core.evaluation.diagnosis import diagnosed
from govtext_core.evaluation.suspects import out_of_fold

SEEDS = range(3)
NOT_PLANTED = "not planted"
TWINS = {
    causes.WRONG_PLACE: ["东湖区城管局", "西山区城管局"],
    causes.WRONG_LEVEL: ["市教育局", "东湖区教育局"],
    causes.TWO_NAMES: ["市住建局", "市住房和城乡建设局"],
}
EMPTY_PLEAS = ["请尽快处理", "请领导关注一下", "什么时候能解决？", "希望给个答复，谢谢", "同上"]


def planted(corpus: Corpus, seed: int) -> tuple[Corpus, pd.Series]:
    """Return the corpus with the causes in it, and the cause that was planted in each row."""
    rng, roles = np.random.default_rng(seed), corpus.roles
    table, labels = corpus.table.copy(), corpus.labels.copy()
    truth, classes = pd.Series(NOT_PLANTED, labels.index), rng.permutation(labels.value_counts().index[:7])

    def plant(cause: str, among: list[str], count: int | None = None) -> np.ndarray:
        free = labels.index[corpus.labels.isin(among) & (truth == NOT_PLANTED)]
        rows = rng.permutation(free)[:count]
        truth[rows] = cause
        return rows

    for (cause, names), name in zip(TWINS.items(), classes, strict=False):
        rows = plant(cause, [name])
        labels[rows] = rng.choice(names, len(rows))
    shared, *others = classes[len(TWINS) :]
    rows = plant(causes.OVERLAP, [shared])
    labels[rows] = rng.choice(others[:2], len(rows))
    rows = plant(causes.TOO_FEW, others, 30)
    labels[rows] = [f"第{at // 3}专班" for at in range(len(rows))]
    rows = plant(causes.TOO_SHORT, others, 60)
    pleas = rng.choice(EMPTY_PLEAS, len(rows))
    for column in filter(None, [roles.title, roles.body]):
        table.loc[rows, column] = pleas
    rows = plant(causes.WRONG_LABEL, others, 100)
    labels[rows] = [rng.choice([name for name in others if name != labels[row]]) for row in rows]
    return Corpus(table.assign(**{str(roles.label): labels}), roles), truth


def found_against_planted(corpus: Corpus, seed: int) -> pd.DataFrame:
    corpus, truth = planted(corpus, seed)
    astray = diagnosed(on_every_row(corpus, out_of_fold(corpus))).astray
    return pd.DataFrame({"planted": truth[astray.index], "found": astray["cause"]})


if __name__ == "__main__":
    original = read_corpus(sys.argv[1])
    rows = pd.concat([found_against_planted(original, seed) for seed in SEEDS], ignore_index=True)
    shares = pd.crosstab(rows["planted"], rows["found"], normalize="index").round(2)
    print(shares.assign(misrouted=rows["planted"].value_counts()).T.to_string())
