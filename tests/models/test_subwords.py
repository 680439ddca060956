import numpy as np
import torch

from govtext_core.models.neural.subwords import Subwords
from govtext_core.text.ngrams import Characters, bucket


def buckets_of(*ngrams):
    return np.array([bucket(next(Characters.of([own]).ngrams([len(own)]))[1])[1] for own in ngrams], np.int32)


def test_an_ngram_goes_to_the_word_in_which_it_begins():
    subwords = Subwords(buckets_of("交司", "机", "学校"), vector_size=4, sparse=False)
    texts, spans = ["公交司机  学校", "", "公交司机学校"], [[(0, 2), (2, 4), (6, 8)], [], [(0, 2)]]
    ids, owners = subwords.ids(texts, spans)
    assert ids == [[1, 2, 3], [], [1]]  # nothing is read beyond a text's last word
    assert owners == [[0, 1, 2], [], [0]]
    vectors = subwords(torch.tensor([[1, 2, 3, 0]]), torch.tensor([[0, 0, 2, 0]]), words=3)[0]
    expected = subwords.widen(subwords.table.weight)
    torch.testing.assert_close(
        vectors, torch.stack([expected[1] + expected[2], expected[0], expected[3]]).tanh()
    )
