"""Which of the three languages a corpus is written in."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

Language = Literal["zh", "en", "es"]


@cache
def common_words(language: Language) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def detect_language(texts: Sequence[str]) -> Language:
    sample = " ".join(text[:200] for text in texts[:: len(texts) // 500 + 1]).lower()
    words = re.findall(r"[a-záéíóúñü]+", sample)
    if len(re.findall(r"[\u4e00-\u9fff]", sample)) > len(words):
        return "zh"
    spanish, english = common_words("es"), common_words("en")
    return "es" if sum((word in spanish) - (word in english) for word in words) > 0 else "en"
