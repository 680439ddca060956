"""Continued pre-training with SKEP's three objectives: sentiment words, their polarity, and aspect pairs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from govtext_core.i18n import N_
from govtext_core.models.encoders.sentiment_knowledge import Mention, Word
from govtext_core.models.encoders.transformer import Encoder
from govtext_core.models.neural.examples import Batch, Examples
from govtext_core.models.neural.trainer import Schedule, train_network
from govtext_core.pretrained.tokens import PADDING, Tokenised
from govtext_core.progress import Progress

_MOST_PAIRS, _MASKED_SHARE = 2, 0.1
_NEGATIVE, _POSITIVE = 1, 2  # 0 stands for no answer, in every list of `Puzzle`


class Puzzle(NamedTuple):
    ids: list[int]  # with some tokens masked
    places: list[int]  # of the masked tokens that are to be guessed one by one
    answers: list[int]  # their ids
    polarities: list[int]  # for those that belong to a sentiment word
    pair_answers: list[int]  # the ids of the masked aspect pairs, to be guessed as one set


def puzzle(text: Tokenised, mentions: Sequence[Mention], mask: int, rng: np.random.Generator) -> Puzzle:
    """Mask up to two aspect pairs, then sentiment words and other tokens up to a tenth of the text."""

    def places_of(word: Word) -> set[int]:
        return {at for at, (start, end) in enumerate(text.spans) if start < word.at[1] and end > word.at[0]}

    paired: set[int] = set()
    single: dict[int, int] = {}
    pairs, quota = 0, max(round(_MASKED_SHARE * len(text.ids)), 1)
    for number in rng.permutation(len(mentions)):
        word, is_positive, aspect = mentions[number]
        places = places_of(word)
        if places and aspect and pairs < _MOST_PAIRS:
            pairs += 1
            paired |= places | places_of(aspect)
        elif len(single) < quota:
            single |= dict.fromkeys(places, _POSITIVE if is_positive else _NEGATIVE)
    others = [at for at in range(1, len(text.ids) - 1) if at not in paired and at not in single]
    single |= dict.fromkeys(rng.permutation(others)[: max(quota - len(single), 0)].tolist(), 0)
    return Puzzle(
        [mask if at in paired or at in single else token for at, token in enumerate(text.ids)],
        list(single),
        [text.ids[at] for at in single],
        list(single.values()),
        sorted({text.ids[at] for at in paired}),
    )


class Guesser(nn.Module):
    """The encoder with a head for each objective. It chooses among the `candidates` that were masked."""

    def __init__(self, encoder: Encoder, candidates: Tensor) -> None:
        super().__init__()
        self.encoder, self.candidates = encoder, candidates
        with torch.no_grad():
            vectors = encoder.tokens(candidates)
            self.vectors = functional.normalize(vectors - vectors.mean(dim=0), dim=1)
        self.word, self.pair = (nn.Linear(encoder.width, vectors.shape[1]) for _ in range(2))
        self.polarity = nn.Linear(encoder.width, 2)

    def forward(
        self, ids: Tensor, places: Tensor, answers: Tensor, polarities: Tensor, pair_answers: Tensor
    ) -> Tensor:
        """Returns the three losses of equation 3: word, polarity and pair."""
        states = self.encoder(self.encoder.tokens(ids), ids != PADDING)
        masked = states.take_along_dim(places.unsqueeze(-1), dim=1)
        # The candidates are sorted and begin with the padding, so no answer stays 0.
        words, pairs = (torch.searchsorted(self.candidates, own) for own in (answers, pair_answers))
        scores = self.pair(states[:, 0]) @ self.vectors.T - np.log(len(self.candidates))  # few are wanted
        wanted = torch.zeros_like(scores).scatter(1, pairs, 1)
        misses = functional.binary_cross_entropy_with_logits(scores, wanted, reduction="none")[:, 1:]
        return torch.stack(
            [
                _mean_loss(self.word(masked) @ self.vectors.T, words, 0),
                _mean_loss(self.polarity(masked), polarities - 1, -1),
                (misses.sum(dim=1) * pairs.any(dim=1)).sum() / pairs.count_nonzero().clamp(min=1),
            ]
        )


def _mean_loss(logits: Tensor, targets: Tensor, nothing: int) -> Tensor:
    """Returns zero, and not NaN, for a batch that asks nothing."""
    total = functional.cross_entropy(
        logits.flatten(0, 1), targets.flatten(), ignore_index=nothing, reduction="sum"
    )
    return total / (targets != nothing).sum().clamp(min=1)


def pretrain(
    encoder: Encoder,
    puzzles: Sequence[Puzzle],
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    """Trains the encoder for one pass over the puzzles."""
    device = encoder.tokens.table.weight.device
    ids, *questions = zip(*puzzles, strict=True)
    candidates = sorted({PADDING}.union(*(own.answers + own.pair_answers for own in puzzles)))
    guesser = Guesser(encoder, torch.tensor(candidates, device=device)).to(device)
    asked = Examples.of(questions, device).fields

    def loss(batch: Batch) -> Tensor:
        return guesser(*batch.fields, *(field[batch.rows].long() for field in asked)).sum()

    # This loss is on another scale, and is no point of the classifier's learning curve.
    quiet = replace(progress, listener=lambda update: progress.listener(replace(update, point={})))
    schedule = schedule.model_copy(update={"epochs": 1, "patience": 0})
    train_network(
        guesser,
        schedule,
        loss,
        lambda: Examples.of([ids], device),
        dict,
        rng,
        quiet,
        N_("Pre-training on sentiment knowledge"),
    )
