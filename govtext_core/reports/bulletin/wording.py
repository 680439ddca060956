"""Dates, lists and changes as an office writes them."""

from collections.abc import Iterable

import pandas as pd

from govtext_core.explore.periods import Period
from govtext_core.i18n import _, language

_NUMERALS = "一二三四五六七八九十"


def day(time: pd.Timestamp, with_year: bool = True) -> str:
    if language.get() != "zh":
        return f"{time.day} {time.month_name()}" + f" {time.year}" * with_year
    return f"{time.year}年" * with_year + f"{time.month}月{time.day}日"


def days(period: Period) -> str:
    first, last = period.first, period.last
    if period.months == 1:
        return (
            f"{first.year}年{first.month}月"
            if language.get() == "zh"
            else f"{first.month_name()} {first.year}"
        )
    if first == last:
        return day(first)
    # The year is said once if it can be: first in Chinese, and last in English.
    differs, in_chinese = first.year != last.year, language.get() == "zh"
    return _from_to(day(first, differs or in_chinese), day(last, differs or not in_chinese))


def hours(first: pd.Timestamp, last: pd.Timestamp) -> str:
    """Tell when something began and ended, by the clock where the times have one."""
    if first == first.normalize() or last == last.normalize():
        return days(Period(first.normalize(), last.normalize()))
    blank = "" if language.get() == "zh" else " "
    end = "" if first.date() == last.date() else day(last, with_year=False) + blank
    return _from_to(f"{day(first)}{blank}{first:%H:%M}", f"{end}{last:%H:%M}")


def change(share: float) -> str:
    if round(share, 3) == 0:
        return _("no change")
    return _("up {share:.1%}", share=share) if share > 0 else _("down {share:.1%}", share=-share)


def listed(items: Iterable[str]) -> str:
    return _(", ").join(items)


def paragraph(*sentences: str) -> str:
    return ("" if language.get() == "zh" else " ").join(filter(None, sentences))


def numbered(number: int, title: str) -> str:
    return f"{_NUMERALS[number - 1]}、{title}" if language.get() == "zh" else f"{number}. {title}"


def _from_to(first: str, last: str) -> str:
    return _("{first} to {last}", first=first, last=last)
