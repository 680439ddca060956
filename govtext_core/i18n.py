"""Translations, and the errors that users see. The English sentence is its own key."""

import json
from contextvars import ContextVar
from functools import cache

from govtext_core.paths import ASSETS

LANGUAGES = {"zh": "简体中文", "en": "English"}

# Each browser session runs in its own thread and sets its own value.
language: ContextVar[str] = ContextVar("language", default="en")


def language_of(locale: str | None) -> str:
    return "zh" if (locale or "").lower().startswith(("zh", "chinese")) else "en"


@cache
def catalogue(code: str) -> dict[str, str]:
    files = sorted((ASSETS / "translations" / code).glob("*.json"))
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}


def _(sentence: str, /, **values: object) -> str:
    return catalogue(language.get()).get(sentence, sentence).format(**values)


def N_(sentence: str) -> str:
    """Mark a sentence for the catalogue; `_` translates it later, when the reader is known."""
    return sentence


class UserError(Exception):
    """A mistake that the user can mend, told in one sentence that names the cause."""

    def __init__(self, sentence: str, /, **values: object) -> None:
        super().__init__(sentence)
        self.sentence = sentence
        self.values = values

    def __str__(self) -> str:
        return _(self.sentence, **self.values)
