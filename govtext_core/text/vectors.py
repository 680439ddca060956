"""Skip-gram word vectors."""

from collections.abc import Sequence

import numpy as np

from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress

_WORDS_TO_SEE = 4_000_000  # small corpora get more passes, and large ones are sampled


def word_vectors(
    sentences: Sequence[list[str]], size: int, seed: int, min_count: int = 2, progress: Progress = SILENT
) -> tuple[list[str], np.ndarray]:
    """The words seen at least `min_count` times, commonest first, and a vector for each."""
    from gensim.models import Word2Vec

    total = max(sum(map(len, sentences)), 1)
    sentences = sentences[:: total // _WORDS_TO_SEE + 1]
    # A second worker would make the result depend on the threads' timing.
    model = Word2Vec(vector_size=size, sg=1, min_count=min_count, workers=1, seed=seed, sample=1e-4)
    model.build_vocab(sentences)
    epochs = min(max(_WORDS_TO_SEE // total, 1), 15) if len(model.wv) > 1 else 0
    rates = np.linspace(0.06, 0.001, epochs + 1)
    for epoch in range(epochs):
        progress(N_("Learning word vectors"), epoch / epochs)
        if progress.seconds_left < 0:
            break
        model.train(
            sentences,
            total_examples=len(sentences),
            epochs=1,
            start_alpha=rates[epoch],
            end_alpha=rates[epoch + 1],
        )
    return list(model.wv.index_to_key), model.wv.vectors
