"""A language's words of praise and blame, of time and of money. See assets/wordlists/intent.md."""

import re
import tomllib
from functools import cache, lru_cache

from govtext_core.paths import ASSETS
from govtext_core.text.brill import entries
from govtext_core.text.language import Language
from govtext_core.text.negation import plain_negations
from govtext_core.text.tagging import packaged

_FAINT = 0.5  # on VADER's scale of -4 to 4
_DEGREE = re.compile(
    "^(?:非常|特别|超级|比较|有点|十分|[太很真超挺好最极巨较更略偏])|(?:死了|极了|透了|[了啊的死])$"
)
_UNACCENTED = str.maketrans("áéíóúü’", "aeiouu'")
_STRETCHED = re.compile(r"([a-z])\1{2,}")


class Lexicon:
    """It takes normalised text."""

    def __init__(self, language: Language) -> None:
        lists = tomllib.loads((ASSETS / "wordlists" / f"intent_{language}.toml").read_text("utf-8"))
        self.time, self.money = (re.compile(lists[name], re.VERBOSE) for name in ("time", "money"))
        self.negations = plain_negations(language)
        self._signs = _vader() if language == "en" else {}
        for name, sign in (("positive", 1), ("negative", -1), ("neutral", 0)):
            self._signs |= dict.fromkeys(lists[name].split(), sign)
        self.polarity = lru_cache(200_000)(self._polarity)

    def _polarity(self, word: str) -> int:
        """Returns 1, -1, or 0 for a word that is neutral or not listed."""
        word = word[:40].translate(_UNACCENTED)
        for form in (word, _STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)):
            stems = (f"{form[:end]}*" for end in range(len(form), 2, -1))
            for key in (form, *stems):
                if key in self._signs:
                    return self._signs[key]
        # jieba keeps 太差 and 不新鲜 as single words.
        if word[0] in self.negations and not word.isascii() and len(word) > 1:
            return -self._polarity(word[1:])
        bare = _DEGREE.sub("", word, count=1)
        return self._polarity(bare) if bare and bare != word else 0


@cache
def lexicon(language: Language) -> Lexicon:
    return Lexicon(language)


def _vader() -> dict[str, int]:
    rated = entries(packaged("vaderSentiment", "vaderSentiment/vader_lexicon.txt"))
    ratings = {word: float(rating) for word, rating, *_ in rated if word.isalpha() and not rating.isalpha()}
    return {word: 1 if rating > 0 else -1 for word, rating in ratings.items() if abs(rating) >= _FAINT}
