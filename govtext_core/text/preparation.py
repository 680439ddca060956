"""What happens to a message before a model sees it. It is saved with the model."""

import re
from collections.abc import Sequence
from functools import cached_property

import pandas as pd
from pydantic import BaseModel

from govtext_core.text.closing_request import addressee, without_request
from govtext_core.text.language import Language, common_words
from govtext_core.text.masking import mask
from govtext_core.text.normalising import normalise
from govtext_core.text.segmenting import Segmenter, any_of


class Preparation(BaseModel, frozen=True):
    language: Language
    dictionary: tuple[str, ...] = ()  # never split: the class names and the user's own words
    stop_words: tuple[str, ...] = ()  # the user's own
    stripped: tuple[str, ...] = ()  # stock phrases, and text that gives the label away
    cuts_requests: bool = False  # the operator's closing request, which a router reads apart

    def texts(self, texts: Sequence[str]) -> list[str]:
        """Normalised, with personal details and stripped phrases blanked. Lengths stay the same."""
        normalised = map(without_request, normalise(texts)) if self.cuts_requests else normalise(texts)
        return self._stripped([mask(text, " ") for text in normalised])

    def addressees(self, bodies: Sequence[str]) -> list[str]:
        """Returns whom each closing request names, or "" if there is none or the user has stripped it."""
        return list(map(addressee, self._stripped(normalise(bodies))))

    def _stripped(self, texts: list[str]) -> list[str]:
        if phrases := self.stripped_phrases:
            return [phrases.sub(lambda found: " " * len(found[0]), text) for text in texts]
        return texts

    def messages(self, messages: pd.DataFrame) -> pd.DataFrame:
        """The table that a model takes: `title` and `body` prepared, `original` as it was written."""
        titles, bodies = messages["title"].tolist(), messages["body"].tolist()
        columns = {"title": self.texts(titles), "body": self.texts(bodies), "original": joined(messages)}
        return messages.assign(
            **{name: pd.Series(texts, messages.index, dtype=object) for name, texts in columns.items()}
        )

    @cached_property
    def stripped_phrases(self) -> re.Pattern[str] | None:
        return any_of(normalise(self.stripped), self.language)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.language, normalise(self.dictionary))

    @cached_property
    def _dull_words(self) -> frozenset[str]:
        return common_words(self.language) | set(normalise(self.stop_words))

    def is_term(self, word: str) -> bool:
        """Whether a prepared word could name a topic: no stop word, number or lone character."""
        return len(word) > 1 and word not in self._dull_words and word[-1].isalpha()

    def terms(self, text: str) -> list[str]:
        return list(filter(self.is_term, self.segmenter.words(text)))


def joined(messages: pd.DataFrame) -> list[str]:
    """Each message as one text: title, a space, body. Explanations give spans of this text."""
    pairs = zip(messages["title"].tolist(), messages["body"].tolist(), strict=True)
    return [f"{title} {body}" if title else body for title, body in pairs]
