"""The bounded part of the training rows that topics and synonyms are learned from."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import pandas as pd

from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.preparation import Preparation, joined

_ROWS = 10_000
_FEWEST_OF_A_CLASS = 50
_CHARACTERS = 600  # a message names its subject early


@dataclass(frozen=True)
class ClassSample:
    label: str
    weight: float  # how many of the class's rows each of these stands for
    rows: list[object]  # index labels, in random order
    words: list[list[str]]  # of each row, with its punctuation
    terms: list[list[str]]  # of each row, each once, so that one long complaint cannot make a topic

    @cached_property
    def term_counts(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.terms))


def draw_sample(
    train: pd.DataFrame, preparation: Preparation, seed: int, progress: Progress
) -> list[ClassSample]:
    classes = train.groupby("label", observed=True)
    most = max(_ROWS // max(len(classes), 1), _FEWEST_OF_A_CLASS)
    is_term = cache(preparation.is_term)
    samples = []
    for at, (label, members) in enumerate(classes):
        progress(N_("Reading the training messages"), at / len(classes))
        rows = members.sample(min(most, len(members)), random_state=seed)
        # Blanked before it is cut short, or half a phone number would pass as a word.
        words = [preparation.segmenter.words(text[:_CHARACTERS]) for text in preparation.texts(joined(rows))]
        terms = [list(filter(is_term, dict.fromkeys(row))) for row in words]
        samples.append(ClassSample(str(label), len(members) / len(rows), rows.index.tolist(), words, terms))
    return samples
