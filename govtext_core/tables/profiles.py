"""What a sample of a column's values says about it."""

from functools import cached_property

import numpy as np
import pandas as pd

from govtext_core.tables.cells import as_text
from govtext_core.tables.header_words import meaning_of
from govtext_core.tables.times import parse_times

_SAMPLE_ROWS = 2000
NUMBER = r"[-+]?[0-9][0-9,.]*(?:[eE][-+]?[0-9]+)?%?"
_CODE = r"[!-~]*[0-9][!-~]*|\S+@\S+|https?://\S+"
_CHINESE = "[\u3400-\u9fff]"
_OFFICE = r"(?:局|委|办|辦|厅|廳|处|處|科|署|政府|中心|公司|街道|大队|支队)$"
# An office's stock phrases. Citizens also say 您好, so a greeting proves nothing.
_REPLY = (
    "(?i)您(?:所)?(?:反映|咨询|提出|的留言|的来信|的诉求)|感谢您对|[答回][复覆]如下|[经經](?:核实|调查|查|核查)|收悉"
    "|thank you for (?:contacting|reporting|your)|we apologi[sz]e|gracias por (?:contactar|su )|le informamos"
)


class Profile:
    """One column: its name's meaning, and its filled cells in a sample of rows."""

    def __init__(self, name: str, sample: pd.Series) -> None:
        self.name = name
        self.kind, self.groups, _ = meaning_of(str(name))
        self.text = as_text(sample).str.slice(0, 2000)
        self.values = self.text[self.text != ""]
        self.filled = len(self.values) / max(len(sample), 1)
        self.distinct = self.values.nunique()

    def _share(self, matches: pd.Series) -> float:
        return float(matches.mean()) if len(matches) else 0.0

    @cached_property
    def length(self) -> float:
        """The usual length, in Latin letters: a Chinese character says as much as two or three."""
        lengths = self.values.str.len() + 1.5 * self.values.str.count(_CHINESE)
        return float(lengths.median()) if len(lengths) else 0.0

    @cached_property
    def times(self) -> pd.Series:
        return parse_times(self.text, strict=False)

    @cached_property
    def is_numeric(self) -> bool:
        return self._share(self.values.str.fullmatch(NUMBER)) > 0.8

    @cached_property
    def is_time(self) -> bool:
        """Bare numbers are times only where the name says so."""
        if self.is_numeric and not self.groups & {"time", "arrival"}:
            return False
        return self._share(self.times[self.values.index].notna()) >= 0.5

    @cached_property
    def is_words(self) -> bool:
        return self.distinct > 0 and self._share(self.values.str.fullmatch(_CODE)) < 0.5 and not self.is_time

    @cached_property
    def repeats(self) -> bool:
        """Whether the values come round again, as classes do. A few rows need show little of it."""
        return self.distinct <= len(self.values) * (0.5 if len(self.values) > 50 else 0.9)

    @cached_property
    def is_tally(self) -> bool:
        """Likes and the like: mostly nought with a long tail, or fractions."""
        if not self.is_numeric:
            return False
        noughts = self._share(self.values == "0")
        fractions = self._share(self.values.str.contains("[.,]"))
        gaps = pd.to_numeric(self.values, errors="coerce").max() > self.distinct  # classes count 0, 1, 2
        return fractions > 0.2 or (noughts > 0.4 and gaps) or (noughts > 0.85 and self.distinct > 2)

    @cached_property
    def names_offices(self) -> bool:
        return self._share(self.values.str.contains(_OFFICE)) > 0.5

    @cached_property
    def reads_like_replies(self) -> bool:
        return self._share(self.values.str.contains(_REPLY)) > 0.5


def sampled_rows(rows: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, _SAMPLE_ROWS), replace=False))


def profiles_of(table: pd.DataFrame) -> list[Profile]:
    sample = table.iloc[sampled_rows(len(table))].reset_index(drop=True)
    return [Profile(name, column) for name, column in sample.items()]
