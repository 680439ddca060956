"""An encoder's tokens: the head and the tail of each text, between a start mark and an end mark."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from govtext_core.i18n import UserError
from govtext_core.pretrained.hub import reading

PADDING = 0
SHIFT = PADDING + 1  # added to an encoder's own ids, because encoders disagree on which is the padding
_CHARACTERS_PER_TOKEN = 10  # at most, on average: the rest of a long text need not be tokenised
_CHUNK = 2000


class Tokenised(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # empty for the two marks


@dataclass(frozen=True)
class Tokens:
    tokenizer: Tokenizer
    start: int
    end: int
    mask: int

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a citizen's "</s>" is text

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        """Chinese characters one by one, and byte-pair pieces of other words."""
        marks = ["[CLS]", "[SEP]", "[MASK]", "[UNK]"]
        tokenizer = Tokenizer(models.BPE(unk_token=marks[-1]))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Digits(individual_digits=True)]
        )
        trainer = trainers.BpeTrainer(
            vocab_size=8000, min_frequency=4, max_token_length=16, special_tokens=marks, show_progress=False
        )
        # Each word counts once a text, so that a name which one writer repeats does not become a token.
        words = (" ".join(dict.fromkeys(re.findall(r"[^\W_]+|\S", text[:2000]))) for text in texts)
        tokenizer.train_from_iterator(words, trainer)
        return cls(tokenizer, *(tokenizer.get_vocab()[mark] + SHIFT for mark in marks[:3]))

    @classmethod
    def pretrained(cls, folder: Path, name: str, config: object) -> Self:
        from transformers import AutoTokenizer

        with reading(name):
            own = AutoTokenizer.from_pretrained(
                folder, config=config, local_files_only=True, trust_remote_code=False
            )
            # Without its files, transformers makes a tokenizer that knows the marks and no word.
            if len(own) <= len(own.all_special_ids) + 1:
                raise UserError(
                    "{name} has no tokenizer.json or vocab.txt; copy all of its files.", name=name
                )
            marks = (own.cls_token_id, own.sep_token_id, own.mask_token_id)
            return cls(own.backend_tokenizer, *(mark + SHIFT for mark in marks))

    def __len__(self) -> int:
        return self.tokenizer.get_vocab_size()

    def cut(self, texts: Sequence[str], most: int, tail_share: float = 0.5) -> Iterator[Tokenised]:
        """At most so many tokens of each text, the marks included."""
        tail = int((most - 2) * tail_share)
        reach = most * _CHARACTERS_PER_TOKEN // 2
        for first in range(0, len(texts), _CHUNK):
            whole = texts[first : first + _CHUNK]
            ends = [text if len(text) <= 2 * reach else text[:reach] + text[-reach:] for text in whole]
            encodings = self.tokenizer.encode_batch(ends, add_special_tokens=False)
            for text, encoding in zip(whole, encodings, strict=True):
                ids, spans = encoding.ids, encoding.offsets
                if len(ids) > most - 2:
                    dropped = slice(most - 2 - tail, len(ids) - tail)
                    del ids[dropped], spans[dropped]
                if (gap := len(text) - 2 * reach) > 0:
                    spans = [
                        (start + gap, end + gap) if start >= reach else (start, end) for start, end in spans
                    ]
                yield Tokenised(
                    [self.start, *(own + SHIFT for own in ids), self.end], [(0, 0), *spans, (0, 0)]
                )

    def save(self, folder: Path) -> None:
        (folder / "tokenizer.json").write_text(self.tokenizer.to_str(), "utf-8")
        (folder / "marks.json").write_text(json.dumps([self.start, self.end, self.mask]), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        return cls(tokenizer, *json.loads((folder / "marks.json").read_bytes()))
