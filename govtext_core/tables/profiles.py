"""What a sample of a column's values says about it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from govtext_core.tables.cells import CHINESE, as_message
from govtext_core.tables.header_words import meaning_of
from govtext_core.tables.times import parse_times

_SAMPLE_ROWS = 2000
NUMBER = r"[-+]?[0-9][0-9,.]*(?:[eE][-+]?[0-9]+)?%?"
_CODE = r"[!-~]*[0-9][!-~]*|\S+@\S+|https?://\S+|(?:POINT )?\([-0-9., ]+\)"
_PLACEHOLDER = r"(?i)none|nan|n/?a|nil|unknown|unspecified|ninguno|[-—/\\.?]+|[暂暫]?[无無]|不[详詳]|未知"
_LIST = r"""(?s)\[\s*["'{[].*\]|\{\s*["'].*\}"""
_OFFICE = (
    r"(?i)(?:[局委办辦厅廳处處科署所]|政府|委[员員][会會]|中心|[大支中][队隊])$"
    r"|\b(?:department|dept|office|bureau|agency|authority|division|directorate|commission"
    r"|secretar[ií]a|concejal[ií]a|departamento|ministerio|direcci[oó]n (?:general|de))\b"
)
_PLACE = (
    r"(?i)^[^，。！？,!?]{1,40}(?:[区區县縣镇鎮乡鄉村路街巷]|[街大]道|街道办事处|[居村]委会|[0-9]+[号號栋楼室])$"
    r"|^(?:\S+ ){1,4}(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|drive|place|parkway)\.?$"
    r"|^(?:calle|avenida|av\.|plaza|paseo|carrer|carrera) (?:\S+ ?){1,5}$"
)
_SENTENCE = rf"[，。！？!?]|{CHINESE}{{12}}|(?:\pL+\W+){{4}}\pL"
# An office's stock phrases. Citizens also say 您好, so a greeting proves nothing.
_REPLY = (
    "(?i)您(?:所)?(?:反映|咨询|提出|的留言|的来信|的诉求)|感谢您对|[答回][复覆]如下"
    "|[经經](?:核实|调查|查|核查)|收悉"
    "|(?:^|[现我][局办镇区]?)已(?:安排|[责責][令成]|派[人员]|督促|[协協][调調]|要求)"
    "|我(?:局|委|单位|街道|中心)"
    "|已(?:得到|妥善|全部)+(?:解决|处理|整改)|(?:整改|处理|清理|维修|修复)完毕"
    "|表示(?:满意|理解|认可)"
    "|将(?:继续|进一步)?加[强大]|(?:人员|队员).{0,10}[到赴往]现场"
    "|thank you for (?:contacting|reporting|your)|we apologi[sz]e"
    "|your (?:request|report|complaint) (?:has|was)"
    "|(?:crew|team|inspector|officer|department).{0,60} (?:inspected|responded|visited|reviewed|attended)"
    "|(?:has been|was) (?:resolved|completed|forwarded|referred|assigned|scheduled)|work order|case closed"
    "|gracias por (?:contactar|su )|le informamos|su (?:solicitud|queja|reporte) (?:ha|fue)"
    "|se ha (?:procedido|trasladado|derivado|resuelto)"
)


class Profile:
    """One column: its name's meaning, and its filled cells in a sample of rows."""

    def __init__(self, name: str, sample: pd.Series, on_left: Sequence["Profile"] = ()) -> None:
        self.name, self.on_left = name, on_left
        self.kind, self.groups, _ = meaning_of(str(name))
        self.text = as_message(sample).str.slice(0, 2000)
        self.values = self.text[self.text != ""]
        self.filled = len(self.values) / max(len(sample), 1)
        self.distinct = self.values.nunique()

    def _share(self, matches: pd.Series) -> float:
        return float(matches.mean()) if len(matches) else 0.0

    @cached_property
    def written(self) -> pd.Series:
        """The values that say something: an export may put None or 无 where a field was left empty."""
        return self.values[~self.values.str.fullmatch(_PLACEHOLDER)]

    @property
    def written_share(self) -> float:
        return len(self.written) / max(len(self.text), 1)

    @cached_property
    def length(self) -> float:
        """The usual length, in Latin letters: a Chinese character says as much as two or three."""
        lengths = self.written.str.len() + 1.5 * self.written.str.count(CHINESE)
        return float(lengths.median()) if len(lengths) else 0.0

    @cached_property
    def times(self) -> pd.Series:
        return parse_times(self.text, day_first=True)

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
        return self.written.nunique() <= len(self.written) * (0.5 if len(self.written) > 50 else 0.9)

    @cached_property
    def is_nearly_constant(self) -> bool:
        return self.written.empty or self.written.value_counts(normalize=True).iloc[0] > 0.95

    @cached_property
    def is_yes_or_no(self) -> bool:
        return bool(self.values.str.fullmatch("(?i)[是否yn]|yes|no|s[ií]|true|false").all())

    @cached_property
    def has_few_short_values(self) -> bool:
        """Whether these look like choices from a menu, and not like what people write."""
        few = 0 < self.written.nunique() <= len(self.written) / 4
        return few and self.length <= 40 and self._share(self.written.str.contains(_SENTENCE)) < 0.5

    @cached_property
    def is_tally(self) -> bool:
        """Likes and the like: mostly nought with a long tail, or fractions."""
        if not self.is_numeric:
            return False
        noughts = self._share(self.values == "0")
        fractions = self._share(self.values.str.contains("[.,]"))
        gaps = pd.to_numeric(self.values, errors="coerce").max() > self.distinct  # classes count 0, 1, 2
        return fractions > 0.2 or (noughts > 0.4 and gaps) or (noughts > 0.85 and self.distinct > 2)

    def _mostly(self, pattern: str) -> bool:
        return self._share(self.written.str.contains(pattern)) > 0.5

    @cached_property
    def names_offices(self) -> bool:
        return self._mostly(_OFFICE) and not self.reads_like_messages

    @cached_property
    def names_places(self) -> bool:
        return self._mostly(_PLACE)

    @cached_property
    def holds_lists(self) -> bool:
        return self._mostly(f"^(?:{_LIST})$")

    @cached_property
    def reads_like_replies(self) -> bool:
        return self._mostly(_REPLY)

    @cached_property
    def reads_like_messages(self) -> bool:
        """Whether most rows have sentences of their own that are no address and no office's answer."""
        is_prose = self.length >= 20 and self._mostly(_SENTENCE) and self.written_share > 0.5
        varies = self.written.nunique() > len(self.written) / 2
        return is_prose and varies and not (self.names_places or self.holds_lists or self.reads_like_replies)

    @cached_property
    def is_whole_sentences(self) -> bool:
        """Whether these read like messages and end as sentences do, which titles seldom do."""
        return self._mostly(r"[。！？.!?]$") and self.reads_like_messages


def sampled_rows(rows: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, _SAMPLE_ROWS), replace=False))


def profiles_of(table: pd.DataFrame) -> list[Profile]:
    sample = table.iloc[sampled_rows(len(table))].reset_index(drop=True)
    profiles: list[Profile] = []
    for name, column in sample.items():
        profiles.append(Profile(name, column, tuple(profiles)))
    return profiles
