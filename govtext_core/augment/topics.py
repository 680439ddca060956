"""Each class's topic terms: one LDA a class, ranked by relevance against the whole corpus."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from govtext_core.augment.sample import ClassSample, draw_sample
from govtext_core.augment.settings import Augmentation
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation

TERMS_PER_TOPIC = 30
_MESSAGES_PER_TOPIC = 10  # at the least
_LDA_ROWS = 3_000  # shared between the classes
_LDA_VISITS = 9_000  # rows times passes
_EXAMPLES = 5


class Topic(BaseModel, frozen=True):
    share: float  # of its class
    coherence: float  # mean NPMI of its ten likeliest terms, from -1 (never together) to 1 (always)
    examples: list[Any]  # index labels of its most typical rows
    terms: list[str]  # those that lead at some setting of relevance
    probabilities: list[float]  # of each term in this topic
    lifts: list[float]  # how many times likelier each is here than in the whole corpus

    def ranked(self, relevance: float) -> list[tuple[str, float]]:
        """The leading terms with their weights; the first weighs 1."""
        weights = _weights(np.array(self.probabilities), np.array(self.lifts), relevance)
        return [(self.terms[at], float(weights[at] / weights.max())) for at in _leading(weights)]


class Topics(BaseModel, frozen=True):
    """Fitted once. The methods take the settings, so relevance and edits apply without a new fit."""

    classes: dict[str, list[Topic]]  # largest topic first; none for a class with no terms

    def table(self, settings: Augmentation) -> pd.DataFrame:
        """label, topic (from 1), term and weight, before the analyst's edits."""
        rows = [
            (label, number, term, weight)
            for label, number, topic in self._numbered()
            for term, weight in topic.ranked(settings.relevance)
        ]
        return pd.DataFrame(rows, columns=["label", "topic", "term", "weight"])

    def coherence(self) -> dict[str, float]:
        return {
            label: float(np.mean([topic.coherence for topic in topics]))
            for label, topics in self.classes.items()
            if topics
        }

    def examples(self, label: str, topic: int) -> list[Any]:
        return self.classes[label][topic - 1].examples

    def term_sets(self, settings: Augmentation) -> dict[str, list[str]]:
        """The terms that TDA works on, by class: the analyst's own first, and none that was struck."""
        found = {label: normalise(settings.added_terms.get(label, ())) for label in self.classes}
        for label, _, topic in self._numbered():
            found[label] += [term for term, _ in topic.ranked(settings.relevance)]
        for label, terms in found.items():
            struck = {"", *map(str.strip, normalise(settings.struck_terms.get(label, ())))}
            found[label] = [term for term in dict.fromkeys(map(str.strip, terms)) if term not in struck]
        return found

    def _numbered(self) -> Iterator[tuple[str, int, Topic]]:
        for label, topics in self.classes.items():
            for number, topic in enumerate(topics, 1):
                yield label, number, topic


def learn_topics(
    train: pd.DataFrame,
    preparation: Preparation,
    settings: Augmentation,
    seed: int,
    progress: Progress = SILENT,
) -> Topics:
    samples = draw_sample(train, preparation, seed, progress.part(0, 0.2))
    return fit_topics(samples, settings.topics, seed, progress.part(0.2, 1))


def fit_topics(samples: list[ClassSample], count: int, seed: int, progress: Progress) -> Topics:
    background = _corpus_probabilities(samples)
    classes = {}
    for at, sample in enumerate(samples):
        part = progress.part(at / len(samples), (at + 1) / len(samples))
        classes[sample.label] = _fit_class(sample, background, count, len(samples), seed, part)
    return Topics(classes=classes)


def _corpus_probabilities(samples: list[ClassSample]) -> dict[str, float]:
    counts: dict[str, float] = {}
    for sample in samples:
        for term, count in sample.term_counts().items():
            counts[term] = counts.get(term, 0) + count * sample.size / len(sample.rows)
    total = sum(counts.values())
    return {term: count / total for term, count in counts.items()}


def _fit_class(
    sample: ClassSample, background: dict[str, float], count: int, classes: int, seed: int, progress: Progress
) -> list[Topic]:
    from gensim.models import LdaModel

    counts = sample.term_counts()
    vocabulary = _class_vocabulary(counts, background, len(sample.rows))
    ids = {term: at for at, term in enumerate(vocabulary)}
    bags = [[(ids[term], 1) for term in terms if term in ids] for terms in sample.terms]
    kept = [at for at, bag in enumerate(bags) if bag][: max(_LDA_ROWS // classes, 60)]
    if not kept:
        return []
    corpus = [bags[at] for at in kept]
    count = min(count, max(len(corpus) // _MESSAGES_PER_TOPIC, 1))
    model = LdaModel(
        num_topics=count, id2word=dict(enumerate(vocabulary)), random_state=seed, iterations=15, eval_every=0
    )
    passes = min(max(_LDA_VISITS // (classes * len(corpus)), 2), 10)
    for done in range(passes):
        progress(N_("Finding each class's topics"), done / passes)
        model.update(corpus, chunksize=max(len(corpus) // 4, 20))
    amounts = model.inference(corpus)[0]
    # The vocabulary is only part of what the class says, and lifts must allow for the rest.
    covered = sum(counts[term] for term in vocabulary) / counts.total()
    expected = np.array([background[term] for term in vocabulary])
    topics = []
    for amount, probabilities in zip(amounts.T, model.get_topics() * covered, strict=True):
        lifts = probabilities / expected
        leaders = np.unique([_leading(_weights(probabilities, lifts, r)) for r in np.linspace(0, 1, 11)])
        typical = np.argsort(-amount / (amounts.sum(axis=1) + 5), kind="stable")  # + 5: not the shortest
        topics.append(
            Topic(
                share=amount.sum() / amounts.sum(),
                coherence=_coherence([vocabulary[at] for at in _leading(probabilities)[:10]], sample.terms),
                examples=[sample.rows[kept[at]] for at in typical[:_EXAMPLES]],
                terms=[vocabulary[at] for at in leaders],
                probabilities=probabilities[leaders].tolist(),
                lifts=lifts[leaders].tolist(),
            )
        )
    return sorted(topics, key=lambda topic: -topic.share)


def _class_vocabulary(counts: Counter[str], background: dict[str, float], rows: int) -> list[str]:
    """Terms that recur in the class."""
    fewest = 1 if rows < 10 else max(2, rows // 150)
    return [term for term, count in counts.items() if count >= fewest]


def _weights(probabilities: np.ndarray, lifts: np.ndarray, relevance: float) -> np.ndarray:
    """The exponential of Sievert and Shirley's relevance: the same order, but fit for a bar chart."""
    return probabilities**relevance * lifts ** (1 - relevance)


def _leading(weights: np.ndarray) -> np.ndarray:
    return np.argsort(-weights, kind="stable")[:TERMS_PER_TOPIC]


def _coherence(terms: list[str], messages: list[list[str]]) -> float:
    if len(terms) < 2:
        return 0.0
    present = np.array([[term in message for term in terms] for message in map(set, messages)], dtype=float)
    together = (present.T @ present + 1e-9) / (len(messages) + 1)
    alone = together.diagonal()
    npmi = np.log(together / np.outer(alone, alone)) / -np.log(together)
    return float(npmi[np.triu_indices(len(terms), 1)].mean())
