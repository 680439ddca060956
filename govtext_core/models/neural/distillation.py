"""Distillation: the linear model, as a teacher, labels fresh excerpts of the training texts for every epoch.

A few thousand labels are too few for a network. Its teacher's probabilities on any number of cropped and
mixed texts show it what each word is worth.
"""

import numpy as np
import pandas as pd

from govtext_core.models.linear.model import Linear, LinearSettings, is_short
from govtext_core.text.preparation import Preparation

_EXCERPT = {"zh": 45, "en": 110, "es": 110}  # characters, on average


class Teacher:
    def __init__(self, preparation: Preparation, seed: int, train: pd.DataFrame, unlabelled: pd.DataFrame):
        self.model = Linear(LinearSettings(folds=4), preparation, seed).fit(train, train.iloc[:0])
        self._own_probabilities = self._probabilities(train)
        texts = pd.concat([train, unlabelled])
        self.titles, self.bodies = texts["title"].tolist(), texts["body"].tolist()
        self.language = preparation.language
        self.reads_short_chinese = self.language == "zh" and is_short(train)
        # Long messages have more to teach, though not in proportion.
        lengths = np.sqrt([len(body) + 1 for body in self.bodies])
        self.chances = lengths / lengths.sum()

    def softened(self, answers: np.ndarray) -> np.ndarray:
        """Returns the training labels, on the scale of the teacher's probabilities."""
        return (answers + self._own_probabilities) / 2

    def leanings(self, words: list[str]) -> np.ndarray:
        """Returns how far each word, on its own, moves the teacher towards each class."""
        scores = np.log(self._probabilities(pd.DataFrame({"title": "", "body": ["", *words]}, dtype=object)))
        scores = scores[1:] - scores[0]
        return scores - scores.mean(axis=1, keepdims=True)

    def excerpts(self, count: int, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
        """Returns messages cut from one text or two, and the teacher's probabilities for them."""
        titles, bodies = [], []
        for (one, other), draws in zip(
            rng.choice(len(self.bodies), (count, 2), p=self.chances), rng.random((count, 7)), strict=True
        ):
            body = self._crop(self.bodies[one], *draws[:2])
            if draws[2] < 0.5:
                body += " " + self._crop(self.bodies[other], *draws[3:5])
            title = self.titles[one if draws[5] < 0.5 else other]
            titles.append(self._crop(title, draws[6], draws[0]) if draws[5] < 0.8 else "")
            bodies.append(body)
        excerpts = pd.DataFrame({"title": titles, "body": bodies}, dtype=object)
        return excerpts, self._probabilities(excerpts)

    def _probabilities(self, messages: pd.DataFrame) -> np.ndarray:
        return self.model.predict_proba(messages).astype(np.float32)

    def _crop(self, text: str, size: float, place: float) -> str:
        length = int((0.25 + size) * min(len(text), _EXCERPT[self.language]))
        start = int(place * max(len(text) - length, 0))
        if self.language == "zh":
            return text[start : start + length]
        return text[
            text.rfind(" ", 0, start + 1) + 1 : (text + " ").find(" ", min(start + length, len(text)))
        ]
