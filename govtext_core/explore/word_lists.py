"""The words that hot spots go by, from assets/wordlists/hot_spots.toml."""

import re
import tomllib
from functools import cache

from govtext_core.paths import ASSETS
from govtext_core.text.language import Language
from govtext_core.text.segmenting import any_of


@cache
def listed_words(language: Language, name: str) -> tuple[str, ...]:
    """Return one list of a language, which is empty if the language has no such list."""
    lists = tomllib.loads((ASSETS / "wordlists/hot_spots.toml").read_text("utf-8"))
    return tuple(lists[language].get(name, "").split())


@cache
def any_listed(language: Language, name: str) -> re.Pattern[str]:
    """Return a pattern that finds any word of the list in a prepared text."""
    return any_of(listed_words(language, name), language) or re.compile("(?!)")
