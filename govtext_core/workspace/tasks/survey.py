"""What the Corpus page shows that takes time to find."""

from abc import abstractmethod
from pathlib import Path

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.summary import class_counts
from govtext_core.explore.phrases import telling_phrases
from govtext_core.explore.repeats import repeated_rows
from govtext_core.explore.terms import distinctive_terms
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Computation

TABLE = "table.parquet"


class Survey(Computation, frozen=True):
    """Its result is one table."""

    @abstractmethod
    def table(self, corpus: Corpus, progress: Progress) -> pd.DataFrame: ...

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        self.table(find_corpus(workspace, self.corpus_id).open(), progress).to_parquet(folder / TABLE)


class ClassTerms(Survey, frozen=True):
    def table(self, corpus: Corpus, progress: Progress) -> pd.DataFrame:
        """List `label`, `term` and `weight`, the largest class first, or else the commonest terms."""
        classes, labelled = class_counts(corpus).index.tolist(), corpus.labels[corpus.labels != ""]
        found = {} if classes else {"": distinctive_terms(corpus, corpus.table.index, count=25)}
        for at, label in enumerate(classes):
            progress(N_("Finding each class's terms"), at / len(classes))
            ours = labelled == label
            found[label] = distinctive_terms(corpus, labelled.index[ours], labelled.index[~ours], 20)
        return pd.concat(found, names=["label"]).reset_index()


class Repeats(Survey, frozen=True):
    def table(self, corpus: Corpus, progress: Progress) -> pd.DataFrame:
        progress(N_("Finding near-duplicates"))
        return repeated_rows(corpus).to_frame()

    def depends_on(self, workspace: Workspace) -> object:
        saved = find_corpus(workspace, self.corpus_id)
        return saved.rows, saved.roles.title, saved.roles.body


class Phrases(Survey, frozen=True):
    def table(self, corpus: Corpus, progress: Progress) -> pd.DataFrame:
        return telling_phrases(corpus, progress)
