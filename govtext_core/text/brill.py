"""Brill's tagger: a word's usual tag, a guess from its form if it is unknown, then rules of context.

The lexicons and rules are TextBlob's and PatternLite's. Their own code tries every rule on every word in
Python; here a rule is applied to a whole batch at once.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

_EDGE, _REACH = "STAART", 3  # the rules' name for what lies beyond a text, and how far they look
_WORD, _TAG, _LOWER_CASE = 0, 1, 2

# For each argument of a rule: whether it names a word or a tag, and the places at which that may stand.
_TEMPLATES: dict[str, list[tuple[int, ...]]] = {
    "CURWD": [(_WORD, 0)],
    "PREVWD": [(_WORD, -1)],
    "NEXTWD": [(_WORD, 1)],
    "PREV1OR2WD": [(_WORD, -1, -2)],
    "NEXT1OR2WD": [(_WORD, 1, 2)],
    "PREVTAG": [(_TAG, -1)],
    "NEXTTAG": [(_TAG, 1)],
    "PREV2TAG": [(_TAG, -2)],
    "NEXT2TAG": [(_TAG, 2)],
    "PREV1OR2TAG": [(_TAG, -1, -2)],
    "NEXT1OR2TAG": [(_TAG, 1, 2)],
    "PREV1OR2OR3TAG": [(_TAG, -1, -2, -3)],
    "NEXT1OR2OR3TAG": [(_TAG, 1, 2, 3)],
    "SURROUNDTAG": [(_TAG, -1), (_TAG, 1)],
    "PREVBIGRAM": [(_TAG, -2), (_TAG, -1)],
    "NEXTBIGRAM": [(_TAG, 1), (_TAG, 2)],
    "LBIGRAM": [(_WORD, -1), (_WORD, 0)],
    "RBIGRAM": [(_WORD, 0), (_WORD, 1)],
    "WDPREVTAG": [(_TAG, -1), (_WORD, 0)],
    "WDNEXTTAG": [(_WORD, 0), (_TAG, 1)],
    "WDAND2AFT": [(_WORD, 0), (_WORD, 2)],
    "WDAND2TAGBFR": [(_TAG, -2), (_WORD, 0)],
    "WDAND2TAGAFT": [(_WORD, 0), (_TAG, 2)],
}


def entries(path: Path) -> list[list[str]]:
    lines = path.read_text("utf-8-sig").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith(";;;")]


class Brill:
    def __init__(self, folder: Path, noun: str, name: str, number: str) -> None:
        """The three tags are those that an unknown word starts with."""
        lexicon, self._forms, rules = (
            entries(folder / f"{folder.name}-{part}.txt") for part in ("lexicon", "morphology", "context")
        )
        self.lexicon = {entry[0]: entry[1] for entry in lexicon if len(entry) > 1}
        self._rules = [rule for rule in rules if rule[2] in _TEMPLATES]
        self._noun, self._name, self._number = noun, name, number
        symbols = {_EDGE, noun, name, number, *self.lexicon.values(), *chain(*self._forms, *rules)}
        self._symbols = sorted(symbols)
        self._codes = {symbol: code for code, symbol in enumerate(self._symbols)}
        self._first_tag = lru_cache(200_000)(self._first_tag_of)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[list[str]]:
        """The tag of each word of each text."""
        codes = self._codes
        edge = [(codes[_EDGE], codes[_EDGE], False)] * _REACH
        rows, starts = list(edge), []
        for words in texts:
            starts.append(len(rows))
            rows += [
                (codes.get(word, -1), codes[self._first_tag(word, before in ".!?¡¿")], word.islower())
                for before, word in zip((".", *words), words, strict=False)
            ]
            rows += edge
        table = np.array(rows, dtype=np.int32).T.copy()
        tags = table[_TAG]
        for old, new, template, *arguments in self._rules:
            places = np.flatnonzero(tags != codes[_EDGE] if old == "*" else tags == codes[old])
            for (field, *offsets), argument in zip(_TEMPLATES[template], arguments, strict=False):
                places = places[(table[field][places[:, None] + offsets] == codes[argument]).any(axis=1)]
            if new == self._name:  # one rule would make a name of the adverb in "Boston still"
                places = places[table[_LOWER_CASE][places] == 0]
            tags[places] = codes[new]
        named = [self._symbols[code] for code in tags.tolist()]
        return [named[start : start + len(words)] for start, words in zip(starts, texts, strict=True)]

    def _first_tag_of(self, word: str, opens_sentence: bool) -> str:
        # A capital at the start of a sentence, or a word that is shouted, is no sign of a name.
        is_plain = opens_sentence or word.isupper()
        for spelling in (word.lower(), word) if is_plain else (word, word.lower()):
            if spelling in self.lexicon:
                return self.lexicon[spelling]
        if word[0].isdigit():
            return self._number
        return self._name if word.istitle() else self._guess(word.lower())

    def _guess(self, word: str) -> str:
        known = self.lexicon
        tests: dict[str, Callable[[str], bool]] = {
            "char": lambda affix: affix in word,
            "haspref": word.startswith,
            "hassuf": word.endswith,
            "addpref": lambda affix: affix + word in known,
            "addsuf": lambda affix: word + affix in known,
            "deletepref": lambda affix: word.startswith(affix) and word.removeprefix(affix) in known,
            "deletesuf": lambda affix: word.endswith(affix) and word.removesuffix(affix) in known,
        }
        tag = self._noun
        for rule in self._forms:  # "ly hassuf 2 RB x", or for one tag only, "NN s fhassuf 1 NNS x"
            old, affix, test = (tag, *rule[:2]) if rule[1] in tests else (*rule[:2], rule[2][1:])
            if old == tag and test in tests and tests[test](affix):
                tag = rule[-2]
        return tag
