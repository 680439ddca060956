"""The few words that most speak for a message's predicted class."""

import re
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from govtext_core.models.contract import Model
from govtext_core.text.preparation import Preparation, joined

_COUNT = 5
_CLAUSES = 5  # only the weightiest clauses are cut into words, which is the slow step
_CLAUSE = re.compile(r"[^,。!?;、]*[,。!?;、]?")


def keywords(model: Model[Any], prepared: pd.DataFrame) -> list[str]:
    """For each message, up to five terms as it spells them, the strongest first."""
    if prepared.empty:
        return []
    messages = zip(joined(prepared), prepared["original"], model.character_weights(prepared), strict=True)
    return [" ".join(_strongest(model.preparation, *message)) for message in messages]


def _strongest(preparation: Preparation, text: str, original: str, weights: np.ndarray) -> list[str]:
    clauses = _CLAUSE.findall(text)
    starts = [0, *accumulate(map(len, clauses))]
    chosen = range(len(clauses))
    if len(clauses) > _CLAUSES + 1:  # the last match is always empty
        chosen = np.maximum.reduceat(weights, starts[:-2]).argsort()[-_CLAUSES:].tolist()
    found = []
    for number in chosen:
        start, end = starts[number], starts[number + 1]
        running, at = [0, *accumulate(weights[start:end].tolist())], 0
        for word in preparation.segmenter.pieces(clauses[number]):
            after = at + len(word)
            if (weight := running[after] - running[at]) > 0:
                found.append((weight, word, start + at))
            at = after
    terms: dict[str, str] = {}
    for _, word, start in sorted(found, reverse=True):
        if preparation.is_term(word):
            terms.setdefault(word, original[start : start + len(word)])
            if len(terms) == _COUNT:
                break
    return list(terms.values())
