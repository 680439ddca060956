"""What one visitor has done at a desk, and which message each visitor has open."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakSet

import pandas as pd
import streamlit as st

from govtext_core.i18n import UserError
from govtext_core.workspace.desk import Desk

_CLAIM_SECONDS = 300


class Made(NamedTuple):
    id: int
    row: int
    label: str
    colleague: str | None  # the label that someone else gave while the message was on this screen


@dataclass(eq=False)
class Sitting:
    desk: tuple[str, str]  # the corpus's id and the label column
    made: list[Made] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    error: UserError | None = None
    queue: str = ""
    open: int | None = None
    seen_at: float = 0.0

    def message(self, queue: str, waiting: pd.Index) -> int | None:
        """The open message stays until this visitor moves on. The next is one that no colleague has open."""
        if queue != self.queue:
            self.queue, self.open = queue, None
        if self.open is None and len(waiting):
            if waiting.isin(self.skipped).all():
                self.skipped.clear()
            since = time.monotonic() - _CLAIM_SECONDS
            taken = [one.open for one in _sittings.copy() if one.desk == self.desk and one.seen_at > since]
            self.open = int(waiting[(2 * waiting.isin(self.skipped) + waiting.isin(taken)).argmin()])
        self.seen_at = time.monotonic()
        return self.open

    def skip(self, row: int) -> None:
        self.skipped.append(row)
        self.open = None


_sittings: WeakSet[Sitting] = WeakSet()


def sitting(desk: Desk) -> Sitting:
    if (key := f"sitting_{desk.saved.id}_{desk.column}") not in st.session_state:
        st.session_state[key] = Sitting((desk.saved.id, desk.column))
        _sittings.add(st.session_state[key])
    return st.session_state[key]
