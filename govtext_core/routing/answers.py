"""Answers that a policy is drawn from or checked on."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from govtext_core.i18n import N_
from govtext_core.routing.clues import INPUTS, REQUEST
from govtext_core.routing.novelty import USUAL

AS_WRITTEN, LATEST = N_("As they arrive"), N_("The latest fifth")
# The ways in which messages may arrive, by the clues that they lack. A promise must hold for each.
WAYS: dict[tuple[str, ...], str] = {
    (): AS_WRITTEN,
    (REQUEST,): N_("Without the closing request"),
    (INPUTS,): N_("Without the further columns"),
    (REQUEST, INPUTS): N_("Without the request and the columns"),
}


@dataclass(frozen=True, eq=False)
class Answers:
    """Messages whose right answers are known, as a policy sees them."""

    predicted: np.ndarray  # the leader's name
    confidence: np.ndarray  # a column for the leader and one for the runner-up
    right: np.ndarray  # likewise
    familiar: np.ndarray  # from `Novelty.grades`
    clues: np.ndarray  # from `clue_codes`

    @classmethod
    def of(
        cls,
        probabilities: np.ndarray,
        targets: np.ndarray,
        classes: Sequence[str],
        clues: np.ndarray | int = 0,
    ) -> Self:
        """Ranks held-out rows. Novelty is judged by those very texts, so all of them pass as familiar."""
        places = ranking(probabilities, 2)
        predicted = np.array(classes, dtype=object)[places[:, 0]]
        confidence = np.take_along_axis(probabilities, places, axis=1)
        return cls(
            predicted,
            confidence,
            places == targets[:, None],
            np.full(len(targets), USUAL),
            np.zeros(len(targets), int) + clues,
        )

    def __len__(self) -> int:
        return len(self.right)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def ranking(probabilities: np.ndarray, count: int) -> np.ndarray:
    """Returns the numbers of each message's likeliest classes, the best first."""
    rest, places = probabilities.copy(), []
    for _ in range(min(count, probabilities.shape[1])):  # with many classes, far quicker than sorting
        places.append(rest.argmax(axis=1))
        rest[np.arange(len(rest)), places[-1]] = -np.inf
    return np.column_stack(places)


def latest_fifth(times: np.ndarray) -> np.ndarray:
    """Returns the places of the latest fifth of these times, or of none if most are missing."""
    known = np.flatnonzero(~np.isnat(times))
    count = len(known) // 5 if 2 * len(known) > len(times) else 0
    return known[np.argsort(times[known], kind="stable")][len(known) - count :]
