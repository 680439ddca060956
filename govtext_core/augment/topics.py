"""Each class's topic terms: one LDA a class, ranked by relevance against the whole corpus."""

from collections.abc import Iterator
from itertools import compress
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
_FEWEST_TERMS = 8  # for each topic
_LDA_ROWS = 4_000  # shared between the classes
_LDA_VISITS = 12_000  # rows times passes
_EXAMPLES = 5


class Topic(BaseModel, frozen=True):
    share: float  # of its class
    coherence: float  # mean NPMI of its ten likeliest terms, from -1 (never together) to 1 (always)
    examples: list[Any]  # index labels of its most typical rows
    terms: list[str]  # those that lead at some setting of relevance
    probabilities: list[float]  # of each term in this topic
    lifts: list[float]  # how many times likelier each is here than in the whole corpus

    def ranked(self, relevance: float) -> list[tuple[str, float]]:
        """Return the leading terms with their weights; the first weighs 1."""
        weights = _weights(np.array(self.probabilities), np.array(self.lifts), relevance)
        return [(self.terms[at], float(weights[at] / weights.max())) for at in _leading(weights)]


class Topics(BaseModel, frozen=True):
    """Fitted once. The methods take the settings, so relevance and edits apply without a new fit."""

    classes: dict[str, list[Topic]]  # largest topic first; none for a class with no terms

    def table(self, settings: Augmentation) -> pd.DataFrame:
        """List label, topic (from 1), term and weight, before the analyst's edits."""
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
        """List by class the terms that TDA works on: the analyst's own first, and none that was struck."""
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
    corpus: dict[str, float] = {}  # how many of all the training rows hold each term
    for sample in samples:
        for term, found in sample.term_counts.items():
            corpus[term] = corpus.get(term, 0) + found * sample.weight
    total = sum(corpus.values())
    classes = {}
    for at, sample in enumerate(samples):
        part = progress.part(at / len(samples), (at + 1) / len(samples))
        background = {term: corpus[term] / total for term in _telling_terms(sample, corpus, total)}
        classes[sample.label] = _fit_class(sample, background, count, len(samples), seed, part)
    return Topics(classes=classes)


def _telling_terms(sample: ClassSample, corpus: dict[str, float], total: float) -> list[str]:
    """Find the terms that recur in the class clearly more than elsewhere. The rest blur its topics."""
    counts, size = sample.term_counts, sample.term_counts.total()
    fewest = 1 if len(sample.rows) < 10 else min(2 + size // 3000, 8)
    recurring = [term for term, count in counts.items() if count >= fewest] or list(counts)
    found = np.array([counts[term] for term in recurring])
    elsewhere = np.array([corpus[term] for term in recurring]) - found * sample.weight
    expected = elsewhere * size / max(total - size * sample.weight, 1)
    telling = (found >= 2 * expected) & (found - expected >= min(fewest, 1.5) * np.sqrt(found) - 0.5)
    return list(compress(recurring, telling)) or recurring


def _fit_class(
    sample: ClassSample, background: dict[str, float], count: int, classes: int, seed: int, progress: Progress
) -> list[Topic]:
    """`background` holds the class's vocabulary, with each term's probability in the whole corpus."""
    vocabulary = list(background)
    ids = {term: at for at, term in enumerate(vocabulary)}
    bags = [[(ids[term], 1) for term in terms if term in ids] for terms in sample.terms]
    kept = [at for at, bag in enumerate(bags) if bag][: max(_LDA_ROWS // classes, 100)]
    if not kept:
        return []
    count = max(min(count, len(kept) // _MESSAGES_PER_TOPIC, len(vocabulary) // _FEWEST_TERMS), 1)
    passes = min(max(_LDA_VISITS // (classes * len(kept)), 2), 10)
    amounts, uses = _lda([bags[at] for at in kept], vocabulary, count, passes, seed, progress)
    # The vocabulary is only part of what the class says, and lifts must allow for the rest.
    covered = sum(sample.term_counts[term] for term in vocabulary) / sample.term_counts.total()
    expected = np.array(list(background.values()))
    topics, messages = [], [set(terms) for terms in sample.terms]
    for amount, used in zip(amounts.T, uses, strict=True):
        # Every topic gives every term some weight. It is listed only where it has a fair part of its uses.
        (own,) = np.nonzero((used >= 0.5) & (used >= 0.6 * uses.mean(axis=0)))
        if not len(own):
            continue
        probabilities = used[own] / used.sum() * covered
        lifts, terms = probabilities / expected[own], [vocabulary[at] for at in own]
        leaders = np.unique([_leading(_weights(probabilities, lifts, r)) for r in np.linspace(0, 1, 11)])
        typical = np.argsort(-amount / (amounts.sum(axis=1) + 5), kind="stable")  # + 5: not the shortest
        topics.append(
            Topic(
                share=amount.sum() / amounts.sum(),
                coherence=_coherence([terms[at] for at in _leading(probabilities)[:10]], messages),
                examples=[sample.rows[kept[at]] for at in _unlike(typical, [bags[at] for at in kept])],
                terms=[terms[at] for at in leaders],
                probabilities=probabilities[leaders].tolist(),
                lifts=lifts[leaders].tolist(),
            )
        )
    return sorted(topics, key=lambda topic: -topic.share)


def _unlike(ranked: np.ndarray, bags: list[list[tuple[int, int]]]) -> list[int]:
    """Take the first few rows, but for those that repeat most of an earlier one's terms."""
    chosen: dict[int, set[tuple[int, int]]] = {}
    for at in ranked[: 10 * _EXAMPLES].tolist():
        terms = set(bags[at])
        if all(len(terms & other) < 0.8 * len(terms | other) for other in chosen.values()):
            chosen[at] = terms
    return list(chosen)[:_EXAMPLES]


def _lda(
    bags: list[list[tuple[int, int]]],
    vocabulary: list[str],
    count: int,
    passes: int,
    seed: int,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Find how much of each message belongs to each topic, and how often each topic uses each term."""
    from govtext_core.augment.lda import Lda  # gensim is slow to import

    words = dict(enumerate(vocabulary))
    model = Lda(num_topics=count, id2word=words, random_state=seed, iterations=15, eval_every=0)
    for done in range(passes):
        progress(N_("Finding each class's topics"), done / passes)
        model.update(bags, chunksize=max(len(bags) // 10, 10))
    return model.inference(bags, collect_sstats=True)


def _weights(probabilities: np.ndarray, lifts: np.ndarray, relevance: float) -> np.ndarray:
    """Return the exponential of Sievert and Shirley's relevance, which ranks alike but suits a bar chart."""
    return probabilities**relevance * lifts ** (1 - relevance)


def _leading(weights: np.ndarray) -> np.ndarray:
    return np.argsort(-weights, kind="stable")[:TERMS_PER_TOPIC]


def _coherence(terms: list[str], messages: list[set[str]]) -> float:
    if len(terms) < 2:
        return 0.0
    present = np.array([[term in message for term in terms] for message in messages], dtype=float)
    together = (present.T @ present + 1e-9) / (len(messages) + 1)
    alone = together.diagonal()
    npmi = np.log(together / np.outer(alone, alone)) / -np.log(together)
    return float(npmi[np.triu_indices(len(terms), 1)].mean())
