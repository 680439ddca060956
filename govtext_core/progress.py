"""The one callback of long work: it reports progress, may cancel, and carries the deadline."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace


class Cancelled(Exception):
    """Raised by a listener to stop the work that reports to it."""


@dataclass(frozen=True)
class Update:
    stage: str  # an untranslated sentence, marked with N_
    fraction: float
    point: dict[str, float] = field(default_factory=dict)  # of the learning curves, once an epoch


@dataclass(frozen=True)
class Progress:
    listener: Callable[[Update], None] = lambda update: None
    deadline: float = math.inf  # on the clock of time.monotonic
    start: float = 0.0
    end: float = 1.0

    def __call__(self, stage: str, fraction: float = 0.0, **point: float) -> None:
        self.listener(Update(stage, self._overall(min(fraction, 1.0)), point))

    def part(self, start: float, end: float) -> "Progress":
        """The callback for a step that takes up this stretch of the work."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def within(self, seconds: float) -> "Progress":
        return replace(self, deadline=min(self.deadline, time.monotonic() + seconds))

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
