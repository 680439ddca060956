import pytest

from govtext_core.corpus.corpus import read_corpus
from govtext_core.training.run import train
from govtext_core.workspace.corpora import SAMPLE


@pytest.fixture(scope="session")
def demo():
    return read_corpus(SAMPLE)


@pytest.fixture(scope="session")
def demo_run(demo):
    return train(demo)
