"""What a column's name says about it. The words are in assets/wordlists/headers.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from govtext_core.paths import ASSETS
from govtext_core.tables.cells import unaccented
from govtext_core.text.normalising import normalise

Kind = Literal["body", "title", "label", "time", "id", "reply", "other", "unknown"]

# Written by `augment` and `predict`: a model must never learn from its own output.
OUR_COLUMNS = re.compile(
    r"(source_id|augmentation|predicted|confidence|(second|third)(_confidence)?|decision|keywords"
    r"|urgent_words)( ?\(\d+\)|[._]\d+)?"
)
LATER = frozenset({"reply", "closing", "afterwards", "staff"})
PLACES = ("district", "township", "village", "address")  # from the widest
_LABELS = frozenset({"department", "label", "category", "attitude", "rating"})
_MESSAGES = frozenset({"body", "request", "feedback"})
_LONGEST_NAME = 60
# What a name says besides the thing that it counts: user_followers_count, Número de seguidores, 粉丝数量.
_AROUND_A_COUNT = re.compile(
    r"^(?:user|author|usuario|用户|作者|博主)?(?:numberof|numerode|node|num|total|n(?=[fp]))?"
    r"|(?:count|total|数量|人数|总数|数|量)$"
)


class Meaning(NamedTuple):
    kind: Kind
    groups: frozenset[str] = frozenset()
    familiar: bool = False  # made of listed words alone, so hardly a message or a class


@cache
def _word_lists() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "wordlists/headers.toml").read_text("utf-8"))


@cache
def _vocabulary() -> tuple[dict[str, set[str]], re.Pattern[str]]:
    groups: dict[str, set[str]] = {}
    for group, words in _word_lists().items():
        for word in words.split() if group != "whole_names" else ():
            groups.setdefault(word, set()).add(group)
    chinese = sorted((word for word in groups if not word.isascii()), key=len, reverse=True)
    return groups, re.compile("|".join([*chinese, "[a-z]+", r"[^\W\d_]"]))


def _without_remark(name: str) -> str:
    return re.sub(r"(?<=.)[(（].*", "", name)


def _folded(name: str) -> str:
    [folded] = normalise([re.sub("(?<=[a-z])(?=[A-Z])", " ", unaccented(name))])
    return re.sub(r"(?<=[^\0-~]) +", "", folded)  # 标  题 is spaced out to fill its cell


def _words(name: str) -> list[set[str]]:
    """The groups of each word, with the word that the name is about last."""
    groups, word_pattern = _vocabulary()
    phrases = re.split(r"[ _](?:of|de|del)[ _]", _folded(name))
    words = word_pattern.findall(" ".join(reversed(phrases)))
    return [groups.get(word) or groups.get(word.removesuffix("s"), set()) for word in words]


@lru_cache(maxsize=4096)
def _meaning(name: str) -> Meaning:
    if OUR_COLUMNS.fullmatch(name.lower()):
        return Meaning("other", frozenset({"ours"}), familiar=True)
    # A remark in brackets, as in 内容（必填）, is no part of the name unless it says whose words these are.
    words = _words(_without_remark(name))
    groups = frozenset().union(
        *words, *(word & {"reply", "first", "former", "final"} for word in _words(name))
    )
    return Meaning(_kind(words, groups), groups, all(words) and bool(groups))


def meaning_of(name: str) -> Meaning:
    return _meaning(name) if len(name) <= _LONGEST_NAME else Meaning("unknown")


def column_about(subject: str, names: Iterable[str]) -> str | None:
    """Return the first of the names that stands for a fact such as "likes" or "sender", or None."""
    known = _word_lists()["whole_names"][subject].split()
    for name in names:
        letters = re.sub(r"[\W\d_]", "", _folded(_without_remark(str(name))))
        if letters in known or _AROUND_A_COUNT.sub("", letters) in known:
            return name
    return None


def _kind(words: list[set[str]], groups: frozenset[str]) -> Kind:
    nouns = [word for word in words if word - {"filler", "vague"}]
    head = nouns[-1] if nouns else set()
    if "time" in groups:
        return "time"
    if groups & {"other", *PLACES} and not head & {"body", "title", "department"}:
        return "other"
    if "person" in head or (
        "person" in groups and not groups & (_MESSAGES | {"title", "attitude", "rating"})
    ):
        return "other"
    if head & {"body", "request"} and groups & (LATER | {"handling", "first", "department"}):
        return "reply"
    if groups & _LABELS:
        return "label"
    if groups & LATER:
        return "reply"
    if groups & {"id", "counter"}:
        return "id"
    if "title" in groups:
        return "title"
    if "body" in groups:
        return "body"
    if "vague" in groups:
        return "other"
    return "body" if groups & _MESSAGES else "unknown"
