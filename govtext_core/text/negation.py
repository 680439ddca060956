"""Words that deny, as assets/wordlists/negations.toml lists them. All take normalised words."""

import fnmatch
import re
import tomllib
from functools import cache

from govtext_core.paths import ASSETS
from govtext_core.text.language import Language


def plain_negations(language: Language) -> frozenset[str]:
    """Return the words that always reverse what follows."""
    return _listed(language, "plain")


def may_negate(word: str, language: Language) -> bool:
    """Whether the word could deny something. It errs towards yes, for callers that must not change one."""
    return _any_negation(language).match(word) is not None


def negates(word: str, language: Language) -> bool:
    """Like `may_negate`, without the common words that only look like negations, such as 非常."""
    return may_negate(word, language) and word not in _listed(language, "harmless")


@cache
def _listed(language: Language, kind: str) -> frozenset[str]:
    lists = tomllib.loads((ASSETS / "wordlists/negations.toml").read_text("utf-8"))
    return frozenset(lists[language].get(kind, "").split())


@cache
def _any_negation(language: Language) -> re.Pattern[str]:
    words = _listed(language, "plain") | _listed(language, "possible")
    return re.compile("|".join(map(fnmatch.translate, sorted(words))))
