"""Dates as offices write them: 2020/1/5 8:30, 2020年1月5日 下午3点, 5 Jan 2020, 20200105, 43835."""

import time

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from govtext_core.i18n import UserError

_NUMERIC = (
    r"(?i)^(?:民[国國] ?)?(?P<first>\d{1,4}) ?(?P<mark>[-/.年]) ?(?P<middle>\d{1,2}) ?[-/.月] ?"
    r"(?P<last>\d{1,4})(?P<clock>\D.*)?$"
)
_CLOCK = r"(?P<hour>\d{1,2}) ?[:时時点點] ?(?P<minute>\d{1,2})?(?:[:分] ?(?P<second>\d{1,2}(?:\.\d+)?))?"
_AFTERNOON = r"(?i)下午|晚上|傍晚|中午 ?0?[12]\D|p\.? ?m\b"
_MORNING = r"(?i)上午|凌晨|a\.? ?m\b"
_UTC = r"(?i)[\d ](?:z|utc|gmt|(?:utc|gmt)?[-+]00(?::?00)?) ?$"
_MONTHS = "jan|ene feb mar apr|abr may jun jul aug|ago sep|set oct nov dec|dic".split()  # noqa: SIM905
_MONTH = "|".join(_MONTHS)
# Other ways to write a date, each turned into year-month-day; a month's name is replaced afterwards.
_REWRITES = {
    r"^((?:19|20)\d\d)(\d\d)(\d\d)[ t]?(\d\d):?(\d\d):?(\d\d)?(z?)$": r"\1-\2-\3 \4:\5:\6\7",
    r"^((?:19|20)\d\d)(\d\d)(\d\d)$": r"\1-\2-\3",
    r"^((?:19|20)\d\d) ?[-/年] ?(\d\d?) ?月?$": r"\1-\2-1",
    rf"^(?:\pL+\.?,? )?(\d\d?)(?:st|nd|rd|th)?(?: de |[- /])({_MONTH})\pL*\.?(?: del? |,? |[-/])(\d{{4}})": (
        r"\3-\2-\1"
    ),
    rf"^(\d\d?)[- /]({_MONTH})\pL*\.?[- /](\d\d)\b": r"20\3-\2-\1",
    rf"^(?:\pL+\.?,? )?({_MONTH})\pL*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})": r"\3-\1-\2",
    rf"^\pL+ ({_MONTH}) +(\d\d?) ([\d:]+) (\S+ )?(\d{{4}})$": r"\5-\1-\2 \3 \4",
}
_LONGEST = 60
_NAT = np.datetime64("NaT", "us")


class AmbiguousDate(UserError):
    """A date could have the day or the month first, and nothing says which. `values` has the `value`."""


def parse_times(text: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Read times from trimmed text. `day_first` counts only where the column itself leaves that open."""
    codes, distinct = pd.factorize(text.where(text.str.len() <= _LONGEST, ""))
    values = pd.Series(distinct, dtype="str")
    parts = _date_parts(values)
    by_day, by_month = _readings(parts)
    times = np.where(np.isnat(by_day), by_month, by_day)

    doubtful = ~np.isnat(by_day) & ~np.isnat(by_month) & (by_day != by_month)
    only_day_first = (~np.isnat(by_day) & np.isnat(by_month)).sum()
    only_month_first = (np.isnat(by_day) & ~np.isnat(by_month)).sum()
    # A few slips of the hand do not outweigh the rest of a column.
    if only_month_first > 20 * only_day_first:
        times = np.where(doubtful, by_month, times)
    elif not day_first and only_day_first <= 20 * only_month_first:
        doubtful &= (parts["mark"] != ".").to_numpy()  # nobody writes the month first with points
        if day_first is None and doubtful.any():
            row = int(doubtful[codes].argmax())
            raise AmbiguousDate(
                "In column “{column}”, “{value}” (data row {row}) could have the day or the month first; "
                "say which on the Load page, or with --day-first or --month-first.",
                column=text.name,
                value=text.iloc[row],
                row=row + 1,
            )
        times = np.where(doubtful, by_month, times)

    times = times + _time_of_day(parts["clock"])
    in_utc = parts["clock"].str.contains(_UTC).to_numpy() & ~np.isnat(times)
    times[in_utc] = _local(times[in_utc])
    unread = np.isnat(times)
    times[unread] = _counted_times(values[unread])
    return pd.Series(times[codes], index=text.index, name=text.name)


def _extract(values: pd.Series, pattern: str) -> pd.DataFrame:
    """The pattern's named groups, "" where absent. Series.str.extract would loop in Python."""
    found = pc.extract_regex(pa.array(values, pa.large_string()), pattern)
    groups = {field.name: pd.array(pc.struct_field(found, field.name), dtype="str") for field in found.type}
    return pd.DataFrame(groups, index=values.index).fillna("")


def _numbers(digits: pd.Series) -> np.ndarray:
    return pa.array(digits.mask(digits == "", "0")).cast(pa.float64()).to_numpy()


def _date_parts(values: pd.Series) -> pd.DataFrame:
    parts = _extract(values, _NUMERIC)
    others = values[parts["first"] == ""].str.normalize("NFKC").str.lower()
    if others.empty:
        return parts
    rewritten = pa.array(others, pa.large_string())
    months = {f"-(?:{name})-": f"-{number}-" for number, name in enumerate(_MONTHS, 1)}
    for pattern, replacement in (_REWRITES | months).items():
        rewritten = pc.replace_substring_regex(rewritten, pattern, replacement)
    again = _extract(pd.Series(pd.array(rewritten, dtype="str"), index=others.index), _NUMERIC)
    return pd.concat([parts.drop(others.index), again]).sort_index()


def _readings(parts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each date read day first and month first. Where the year leads, the two are the same."""
    first, middle, last = (_numbers(parts[name]).astype(np.int64) for name in ("first", "middle", "last"))
    year_leads = (first > 31) | (parts["mark"] == "年").to_numpy() | (parts["last"].str.len() == 1).to_numpy()
    # In 20-01-05 either end could be the year: it is the end that varies less down the column.
    short = ~year_leads & (first > 0) & (last <= 31)
    if len(np.unique(first[short])) < len(np.unique(last[short])) and first[short].min() > 12:
        year_leads |= short
    year = np.where(year_leads, first, last)
    # Years of three digits are Taiwan's, counted from 1912.
    year += np.select([year < 70, year < 100, year < 200], [2000, 1900, 1911], 0)
    return (
        _dates(year, middle, np.where(year_leads, last, first)),
        _dates(year, np.where(year_leads, middle, first), np.where(year_leads, last, middle)),
    )


def _dates(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    real = (
        (year > 1900) & (year < 2200) & (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months)
    )
    return np.where(real, days.astype(_NAT.dtype), _NAT)


def _time_of_day(clocks: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(clocks)
    clocks = pd.Series(distinct, dtype="str").str.normalize("NFKC")
    hour, minute, second = (_numbers(digits) for _, digits in _extract(clocks, _CLOCK).items())
    hour = hour + 12 * ((hour < 12) & clocks.str.contains(_AFTERNOON).to_numpy())
    hour = hour - 12 * ((hour == 12) & clocks.str.contains(_MORNING).to_numpy())
    seconds = np.where(
        (hour <= 24) & (minute < 60) & (second < 61), hour * 3600 + minute * 60 + second, np.nan
    )
    return np.round(seconds * 1e6).astype("timedelta64[us]")[codes]


def _counted_times(values: pd.Series) -> np.ndarray:
    """Bare numbers: a spreadsheet's days since 1900, or seconds or milliseconds since 1970."""
    number = _numbers(values.where(values.str.fullmatch(r"[0-9]+(\.[0-9]+)?"), ""))
    is_serial = (number > 3e4) & (number < 6e4)
    seconds = np.select(
        [is_serial, (number > 9e8) & (number < 3e9), (number > 9e11) & (number < 3e12)],
        [(number - 25569) * 86400, number, number / 1000],
        np.nan,
    )
    times = np.round(seconds).astype("datetime64[s]").astype(_NAT.dtype)
    is_unix = ~is_serial & ~np.isnat(times)
    times[is_unix] = _local(times[is_unix])
    return times


def _local(utc: np.ndarray) -> np.ndarray:
    """Move times from UTC to this computer's zone, with the summer time of their own day."""
    seconds = utc.astype("datetime64[s]").astype(np.int64).clip(min=86400)  # Windows knows none before 1970
    offsets = [time.localtime(second).tm_gmtoff for second in seconds.tolist()]
    return utc + np.array(offsets, "timedelta64[s]")
