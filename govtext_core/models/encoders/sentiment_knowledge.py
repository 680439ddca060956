"""Sentiment words, their polarity, and the aspects that they describe, mined from texts without labels."""

import math
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from govtext_core.i18n import N_, UserError
from govtext_core.paths import ASSETS
from govtext_core.text import tagging
from govtext_core.text.language import Language
from govtext_core.text.negation import negates
from govtext_core.text.preparation import Preparation

_LONGEST_TEXT = 2000
_REACH = 3  # words between a sentiment word and its aspect or its negation
_LEAST_SIGHTINGS, _LEAST_SCORE, _LEAST_DEVIATIONS = 4, 0.7, 2.0
_MOST_SHOWN = 300
# jieba tags 好吃 and 准时 as verbs, but what follows one of these describes something.
_DEGREES = frozenset(["很", "太", "挺", "非常", "特别", "比较", "十分", "超级", "相当"])
_HEDGES = frozenset(["有点", "根本"])  # adverbs, which it tags as a noun and an adjective


class Word(NamedTuple):
    text: str
    at: tuple[int, int]
    part: tagging.Part
    clause: int
    negation: int | None  # where a negation that governs it begins


class Mention(NamedTuple):
    word: Word
    is_positive: bool  # the word itself, whatever negates it
    aspect: Word | None


class SentimentKnowledge:
    def __init__(self, texts: Sequence[str], preparation: Preparation) -> None:
        self._texts, self._preparation = texts, preparation
        self.seeds = seed_words(preparation.language)
        pairs = zip(texts, self._tagged([text[:_LONGEST_TEXT] for text in texts]), strict=True)
        sentences = [list(self._words(text, tags)) for text, tags in pairs]
        self.scores = self._orientations(sentences)
        self.polarities = {word: score > 0 for word, score in self.scores.items()} | self.seeds
        self.mentions = [list(self._mentions(words)) for words in sentences]

    def _tagged(self, texts: list[str]) -> list[list[tagging.Word]]:
        try:
            return tagging.tag(texts, self._preparation.language)
        except UserError:  # the Spanish tagger is an extra; without it any word may be mined, and no aspect
            spans = map(self._preparation.segmenter.spans, texts)
            return [[tagging.Word(*at, "adjective") for at in words] for words in spans]

    def _words(self, text: str, tags: list[tagging.Word]) -> Iterator[Word]:
        clause, negation, governed, language = 0, None, 0, self._preparation.language
        for start, end, part in tags:
            word = text[start:end]
            # In Chinese a blank serves as a comma.
            if not word[-1].isalnum() or (language == "zh" and text[start - 1 : start] == " "):
                clause, governed = clause + 1, 0
            denies = word not in self.seeds and negates(word, language)
            if denies or word in _HEDGES or text[start - 1 : start] == "@":
                part = "other"
            yield Word(word, (start, end), part, clause, negation if governed > 0 else None)
            negation, governed = (start, _REACH) if denies else (negation, governed - 1)

    def _orientations(self, sentences: list[list[Word]]) -> dict[str, float]:
        """PMI with the positive seeds less PMI with the negative ones, where that is beyond chance."""
        beside: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for words in sentences:
            seeds = [word for word in words if word.text in self.seeds]
            tones = {self.seeds[word.text] == (word.negation is None) for word in seeds}
            for tone in tones:
                beside[tone].update({word.text for word in words if word.negation is None})
        odds = (beside[True].total() + 1) / (beside[False].total() + 1)
        scores = {}
        for word in sorted(self._adjectives(sentences) - self.seeds.keys()):
            positive, negative = beside[True][word], beside[False][word]
            if (sightings := positive + negative) >= _LEAST_SIGHTINGS:
                # The smoothing is shared out by the odds, so that it favours neither side.
                score = math.log((positive / odds + 0.5 / odds**0.5) / (negative + 0.5 / odds**0.5))
                deviations = abs(positive - odds * negative) / math.sqrt(sightings * odds)  # of a binomial
                if abs(score) >= _LEAST_SCORE and deviations >= _LEAST_DEVIATIONS:
                    scores[word] = score
        return scores

    def _adjectives(self, sentences: list[list[Word]]) -> set[str]:
        adjectives = {word.text for words in sentences for word in words if word.part == "adjective"}
        if self._preparation.language != "zh":
            return set(filter(self._preparation.is_term, adjectives))
        graded = Counter(
            word.text
            for words in sentences
            for degree, word in pairwise(words)
            if degree.text in _DEGREES
            and word.text not in _DEGREES
            and word.part not in ("other", "punctuation")
        )
        is_term = self._preparation.is_term
        return adjectives | {word for word, n in graded.items() if n >= _LEAST_SIGHTINGS and is_term(word)}

    def _mentions(self, words: list[Word]) -> Iterator[Mention]:
        """An aspect is the nearest noun of the same clause."""
        for place, word in enumerate(words):
            if word.text in self.polarities:
                places = (place + side * step for step in range(1, _REACH + 1) for side in (-1, 1))
                nouns = (
                    near
                    for near in (words[at] for at in places if 0 <= at < len(words))
                    if near.part == "noun" and near.clause == word.clause and near.text not in self.polarities
                )
                yield Mention(word, self.polarities[word.text], next(nouns, None))

    def findings(self) -> dict[str, pd.DataFrame]:
        words, pairs = Counter[str](), Counter[tuple[str, str, bool]]()
        for text, mentions in zip(self._texts, self.mentions, strict=True):
            for word, is_positive, aspect in mentions:
                words[word.text] += 1
                if aspect:
                    opinion = word.text if word.negation is None else text[word.negation : word.at[1]]
                    pairs[aspect.text, opinion, is_positive == (word.negation is None)] += 1
        signs = {True: "+", False: "−"}
        word_rows = [
            (
                word,
                signs[self.polarities[word]],
                round(self.scores.get(word, math.nan), 2),
                word in self.seeds,
                n,
            )
            for word, n in words.most_common(_MOST_SHOWN)
        ]
        pair_rows = [
            (aspect, opinion, signs[is_positive], n)
            for (aspect, opinion, is_positive), n in pairs.most_common(_MOST_SHOWN)
        ]
        word_columns = [
            N_("Sentiment word"),
            N_("Polarity"),
            N_("PMI score"),
            N_("Seed word"),
            N_("Occurrences"),
        ]
        pair_columns = [N_("Aspect"), N_("Sentiment word"), N_("Polarity"), N_("Occurrences")]
        return {
            N_("Mined sentiment words"): pd.DataFrame(word_rows, columns=word_columns),
            N_("Aspects and what is said of them"): pd.DataFrame(pair_rows, columns=pair_columns),
        }


@cache
def seed_words(language: Language) -> dict[str, bool]:
    """Returns whether each seed is positive."""
    lists = tomllib.loads((ASSETS / "wordlists" / "sentiment_seeds.toml").read_text("utf-8"))[language]
    return {word: polarity == "positive" for polarity, words in lists.items() for word in words.split()}
