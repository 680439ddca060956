"""Predict every labelled message of a corpus out of fold."""

from pathlib import Path

import pandas as pd

from govtext_core.evaluation.suspects import out_of_fold
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Computation

REFRESH = 50  # corrections between two computations, so that a click is not followed by a wait
_FILE = "predictions.parquet"


class OutOfFold(Computation, frozen=True):
    label: str | None

    def depends_on(self, workspace: Workspace) -> object:
        saved = find_corpus(workspace, self.corpus_id)
        corpus = saved.labelled_by(self.label)
        return saved.rows, corpus.roles, corpus.curation, len(corpus.corrections) // REFRESH

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus = find_corpus(workspace, self.corpus_id).labelled_by(self.label)
        out_of_fold(corpus, progress).to_parquet(folder / _FILE)

    @staticmethod
    def read(folder: Path) -> pd.DataFrame:
        return pd.read_parquet(folder / _FILE)
