"""Variants of the linear model. They err on other messages than it does, which is what a blend needs."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.models.linear.model import Linear, LinearSettings
from govtext_core.progress import Progress
from govtext_core.text.ngrams import Characters

if TYPE_CHECKING:
    from govtext_core.models.linear.svm import Chunk


class WordLinear(Linear):
    """Each word takes the place of a character, and stands where it begins."""

    def _sizes(self, messages: pd.DataFrame) -> list[int]:
        return [1, 2]

    def _lay_out(self, texts: Sequence[str]) -> Characters:
        codes, places, counts = [], [], []
        for text in texts:
            spans = [(-1, -1), *self.preparation.segmenter.spans(text), (len(text), len(text))]
            codes += [crc32(text[start:end].encode(errors="replace")) for start, end in spans]
            places += [start for start, _ in spans]
            counts.append(len(spans))
        rows = np.repeat(np.arange(len(texts), dtype=np.uint32), counts)
        return Characters(np.array(codes, np.uint32), np.cumsum([0, *counts]), rows, np.array(places))

    @classmethod
    def seconds(cls, settings: LinearSettings, messages: int, characters: float, on_gpu: bool) -> float:
        return 2 * super().seconds(settings, messages, characters, on_gpu)


class NbSvm(Linear):
    """Wang and Manning (2012): a class's machine sees each n-gram times its log-ratio for that class."""

    def _scales(self, by_class: np.ndarray, messages: int) -> np.ndarray:
        scales = (by_class.sum(axis=1) >= self._least).astype(np.float32)
        scales[0] = 0  # unknown n-grams
        return scales

    def _separate(
        self,
        chunks: Sequence["Chunk"],
        by_class: np.ndarray,
        emphasis: np.ndarray,
        passes: int,
        progress: Progress,
    ) -> tuple[np.ndarray, np.ndarray]:
        from govtext_core.models.linear.svm import ChunksOnDemand, fit_svm

        rng, cost, classes = np.random.default_rng(self.seed), self.settings.cost, len(self.classes_)
        seen = self._scales(by_class, 0) > 0
        totals, machines = by_class.sum(axis=1), []
        for number, own in enumerate(by_class.T):
            inside, outside = own + 1, totals - own + 1
            ratios = np.log(inside / outside * (outside[seen].sum() + 1) / (inside[seen].sum() + 1))
            weighed: Sequence[Chunk] = ChunksOnDemand(partial(_seen_by, number, ratios, chunks), len(chunks))
            if not isinstance(chunks, ChunksOnDemand):  # there is room for a copy
                weighed = list(weighed)
            costs, step = (
                cost * emphasis[[number]] ** 0.5,
                progress.part(number / classes, (number + 1) / classes),
            )
            weights, intercept = fit_svm(weighed, costs, cost, passes, rng, step)
            machines.append((weights * ratios[:, None], intercept))
        weights, intercepts = map(np.hstack, zip(*machines, strict=True))
        return weights, intercepts

    @classmethod
    def seconds(cls, settings: LinearSettings, messages: int, characters: float, on_gpu: bool) -> float:
        return 4 * super().seconds(settings, messages, characters, on_gpu)


def _seen_by(number: int, ratios: np.ndarray, chunks: Sequence["Chunk"], batch: int) -> "Chunk":
    """Returns a batch as one class's machine sees it."""
    features, targets, _ = chunk = chunks[batch]
    values = features.data * ratios.take(features.indices)
    weighed = csr_array((values, features.indices, features.indptr), features.shape)
    return chunk._replace(features=weighed, targets=(targets != number).astype(int))
