"""Character n-grams as a second input: a word's vector gains those of the n-grams that begin in it.

A short Chinese message has too few words to lose a rare one, or what lies across two of them.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from govtext_core.models.linear.model import Linear
from govtext_core.models.neural.examples import Ids
from govtext_core.pretrained.tokens import PADDING
from govtext_core.text.ngrams import Characters, batches, bucket, numbering

SIZES = [1, 2, 3]
_WIDTH = 16  # there are many n-grams, and each has little to say
_SPREAD = 0.6  # of what a word's n-grams add to its vector at first


class Subwords(nn.Module):
    buckets: Tensor

    def __init__(self, buckets: np.ndarray, vector_size: int, sparse: bool) -> None:
        super().__init__()
        self.register_buffer("buckets", torch.from_numpy(buckets))
        self._id_of = numbering(buckets)
        self.table = nn.Embedding(len(buckets) + 1, _WIDTH, PADDING, sparse=sparse)
        self.widen = nn.Linear(_WIDTH, vector_size, bias=False)

    @classmethod
    def taught_by(cls, teacher: Linear, vector_size: int, sparse: bool) -> Self:
        """Each n-gram starts out leaning towards the classes that it speaks for."""
        subwords = cls(teacher.features_.buckets, vector_size, sparse)
        leanings = torch.from_numpy(teacher.scorer_.weights * teacher.scorer_.scales[:, None])
        table = leanings @ nn.init.orthogonal_(torch.empty(leanings.shape[1], _WIDTH))
        subwords.table.weight.data = table / table.std().clamp(min=1e-6)
        nn.init.normal_(subwords.widen.weight, std=_SPREAD / (8 * _WIDTH) ** 0.5)
        return subwords

    def ids(self, texts: Sequence[str], spans: Sequence[list[tuple[int, int]]]) -> list[list[Ids]]:
        """Returns two inputs: each text's known n-grams, and for each the word in which it begins."""
        ids: list[Ids] = []
        owners: list[Ids] = []
        for at in batches(texts):
            characters = Characters.of(texts[at])
            found = np.zeros((len(characters.codes), len(SIZES)), dtype=np.int32)
            for size, hashes, whole in characters.ngrams(SIZES):
                found[: len(whole), size - 1] = self._id_of.take(bucket(hashes)) * whole
            cuts = characters.starts[1:-1]
            for own, places, words in zip(
                np.split(found, cuts), np.split(characters.places, cuts), spans[at], strict=True
            ):
                rows, columns = np.nonzero(own * (places < (words[-1][1] if words else -1))[:, None])
                ids.append(own[rows, columns].tolist())
                starts = [start for start, _ in words[1:]]
                owners.append(np.searchsorted(starts, places[rows], side="right").tolist())
        return [ids, owners]

    def forward(self, ids: Tensor, owners: Tensor, words: int) -> Tensor:
        vectors = self.table(ids)
        owners = owners.unsqueeze(-1).expand_as(vectors)
        sums = vectors.new_zeros(len(ids), words, _WIDTH).scatter_add(1, owners, vectors)
        # Unbounded, a telling word would saturate the network, and then be missing from its explanation.
        return self.widen(sums).tanh()
