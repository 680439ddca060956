"""The paper's 37 features. Most count marks in the text, which an explanation can later point at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from govtext_core.i18n import N_
from govtext_core.models.intent.columns import column_numbers
from govtext_core.models.intent.lexicon import Lexicon, lexicon
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation
from govtext_core.text.tagging import Word, tag

FEATURES = {
    "characters": N_("Number of characters"),
    "words": N_("Number of words"),
    "exclamation": N_("Exclamation marks"),
    "question": N_("Question marks"),
    "smile": N_("Has a positive emoticon"),
    "frown": N_("Has a negative emoticon"),
    "stretched": N_("Has a stretched word"),
    "noun": N_("Nouns"),
    "name": N_("Proper nouns"),
    "adjective": N_("Adjectives"),
    "verb": N_("Verbs"),
    "adverb": N_("Adverbs"),
    "pronoun": N_("Personal and possessive pronouns"),
    "time": N_("References to time"),
    "money": N_("References to money"),
    "positive noun": N_("Positive nouns"),
    "negative noun": N_("Negative nouns"),
    "neutral noun": N_("Neutral nouns"),
    "positive adjective": N_("Positive adjectives"),
    "negative adjective": N_("Negative adjectives"),
    "neutral adjective": N_("Neutral adjectives"),
    "positive verb": N_("Positive verbs"),
    "negative verb": N_("Negative verbs"),
    "neutral verb": N_("Neutral verbs"),
    "positive adverb": N_("Positive adverbs"),
    "negative adverb": N_("Negative adverbs"),
    "neutral adverb": N_("Neutral adverbs"),
    "followers": N_("The author's followers"),
    "friends": N_("Accounts that the author follows"),
    "posts": N_("The author's posts"),
    "days": N_("The author's active days"),
    "hashtag": N_("Hashtags"),
    "mention": N_("Mentions"),
    "link": N_("Links"),
    "media": N_("Pictures and videos"),
    "longest hashtag": N_("Length of the longest hashtag"),
    "repost": N_("Asks to be reposted"),
}
AT = {name: place for place, name in enumerate(FEATURES)}
_YES_OR_NO = [AT[name] for name in ("smile", "frown", "stretched", "repost")]

_ADDRESS = r"[!#-'*-;=?-z~]*[a-z0-9/]"
# What is no ordinary word, in normalised text. It is counted, and hidden from the tagger.
_SIGNS = {
    "media": rf"(?:https?://)?(?:pic\.twitter\.com|youtu\.be|(?:www\.)?youtube\.com|instagram\.com/p)/{_ADDRESS}"
    r"|https?://[!-~]{1,300}?\.(?:jpe?g|png|gif|webp|mp4|mov)\b|[\[【](?:图片|照片|视频|image|photo|video)[\]】]",
    "link": rf"(?:https?://|\bwww\.){_ADDRESS}|<url>|网页链接",
    "mention": r"(?<![a-z0-9.])@\w{1,30}",
    "hashtag": r"(?<![a-z0-9&])#(?!\d+(?![a-z]))(?:\w{1,40}#(?![a-z])|\w{1,100})",  # 3#楼 is a building
    "smile": r"[:;=]-?(?:\)+|[dp\]](?![a-z0-9]))|\bxd+\b|<3(?!\d)|\^[_o\-]?\^"
    r"|[😀-😏😗-😝🙂🤗🤣🤩🥰🥳☺❤♥💕-💜👍👏👌🎉🌹]"
    r"|\[(?:微笑|哈哈|嘻嘻|呲牙|愉快|可爱|赞|强|good|鼓掌|爱你|爱心|心|玫瑰)\]",
    "frown": r"[:=]'?-?(?:\(+(?!\w)|[/\\](?![\w/\\]))|</3|-_+-|\bt[_.]t\b|>[_.]<"
    r"|[😑-😖😞-😫😭😰😱🙁🙄🤬🤢🤮🤦☹💔👎]"
    r"|\[(?:怒|发怒|怒骂|泪|流泪|大哭|难过|伤心|失望|悲伤|抓狂|鄙视|吐|弱|衰)\]",
    "repost": r"(?<![a-z])rt(?![a-z])|\bre-?tweet\b|\bretuit\w*|[请求](?:大家|帮忙)?(?:转发|扩散)",
    "exclamation": "[!‼❗❕]",
    "question": "[?❓❔]",
}
_SIGN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SIGNS.items()))
_SEEN_BY_TAGGER = ("exclamation", "question")
# Chinese has no vowels to stretch, and repeats a character instead.
_STRETCHED = re.compile(r"([aeiouyáéíóú\u4e00-\u9fff])\1{2,}")
_POLARITIES = {1: "positive", -1: "negative", 0: "neutral"}
_NEGATION_REACH = 2  # words: "not very good"


class Marks(NamedTuple):
    """Stretches of the texts that count for something. A kind has a bit for each feature that it adds to."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    kinds: np.ndarray


@dataclass(frozen=True)
class Style:
    counts: np.ndarray  # a row for each message; NaN where the file lacks a number
    marks: Marks

    @classmethod
    def of(cls, messages: pd.DataFrame, preparation: Preparation) -> Self:
        texts = _unstripped(messages["original"].tolist(), preparation)
        marks = _marks(texts, preparation)
        kinds, kind_of_mark = np.unique(marks.kinds, return_inverse=True)
        tally = np.bincount(marks.rows * len(kinds) + kind_of_mark, minlength=len(texts) * len(kinds))
        counts = tally.reshape(len(texts), len(kinds)) @ _bits(kinds)
        counts[:, AT["characters"]] = [len(text.strip()) for text in texts]
        for row, start, end in np.stack(marks[:3], axis=1)[marks.kinds == _kind("hashtag")].tolist():
            longest = counts[row, AT["longest hashtag"]]
            counts[row, AT["longest hashtag"]] = max(longest, len(texts[row][start:end].strip("#＃")))
        for name in ("followers", "friends", "posts", "days"):
            counts[:, AT[name]] = column_numbers(messages, name)
        counts[:, AT["media"]] = np.fmax(counts[:, AT["media"]], column_numbers(messages, "media"))
        return cls(counts, marks)

    @property
    def features(self) -> np.ndarray:
        return _features(self.counts.copy())

    def without_each_kind(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Variants of the messages, each with all marks of one kind deleted.

        Returns their features, the message of each variant, and the variant of each mark.
        """
        rows, starts, ends, kinds = self.marks
        keys, variants, sizes = np.unique(rows << len(AT) | kinds, return_inverse=True, return_counts=True)
        counts = self.counts[keys >> len(AT)] - sizes[:, None] * _bits(keys)
        counts[:, AT["characters"]] -= np.bincount(variants, ends - starts, len(keys))
        return _features(counts), keys >> len(AT), variants


def _features(counts: np.ndarray) -> np.ndarray:
    counts[:, _YES_OR_NO] = counts[:, _YES_OR_NO] > 0
    counts[:, AT["longest hashtag"]] *= counts[:, AT["hashtag"]] > 0
    return counts.clip(0)


def _unstripped(texts: list[str], preparation: Preparation) -> list[str]:
    """The user's stripped phrases may give the label away, so they count for nothing here either."""
    if pattern := preparation.stripped_phrases:
        texts = [
            _blanked(text, [match.span() for match in pattern.finditer(plain)])
            for text, plain in zip(texts, normalise(texts), strict=True)
        ]
    return texts


def _marks(texts: list[str], preparation: Preparation) -> Marks:
    words = lexicon(preparation.language)
    found, prose = [], []
    for row, (text, plain) in enumerate(zip(texts, normalise(texts), strict=True)):
        signs = [(str(match.lastgroup), match.span()) for match in _SIGN.finditer(plain)]
        found += [(row, *span, _kind(name)) for name, span in signs]
        prose.append(_blanked(text, [span for name, span in signs if name not in _SEEN_BY_TAGGER]))
    for row, (plain, tagged) in enumerate(
        zip(normalise(prose), tag(prose, preparation.language), strict=True)
    ):
        found += [(row, *mark) for mark in _word_marks(plain.replace("’", "'"), tagged, words)]
        for name, pattern in (("time", words.time), ("money", words.money), ("stretched", _STRETCHED)):
            found += [(row, *match.span(), _kind(name)) for match in pattern.finditer(plain)]
    return Marks(*np.array(found, dtype=np.int64).reshape(-1, 4).T)


def _word_marks(text: str, tagged: list[Word], words: Lexicon) -> Iterator[tuple[int, int, int]]:
    negated = 0  # how many more words the last negation reaches
    for start, end, part in tagged:
        if part == "punctuation":
            negated = 0
            continue
        word = text[start:end]
        if word in words.negations:
            polarity, negated = 0, _NEGATION_REACH
        else:
            polarity, negated = words.polarity(word) * (-1 if negated else 1), max(negated - 1, 0)
        yield start, end, _kind("words", part, f"{_POLARITIES[polarity]} {part}")


@cache
def _kind(*names: str) -> int:
    return sum(1 << AT[name] for name in names if name in AT)


def _bits(kinds: np.ndarray) -> np.ndarray:
    return (kinds[:, None] >> np.arange(len(AT)) & 1).astype(float)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join(pieces) + text[done:]
