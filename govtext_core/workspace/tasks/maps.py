"""The map of a corpus, and what a model makes of the messages on it."""

from pathlib import Path

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.projection import Method, map_rows, project, wording_embeddings
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.opening import with_corrections
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Computation

POINTS = "points.parquet"
_BATCH = 500


class _OnTheMap(Computation, frozen=True):
    """The rows are drawn by the file's own labels, so a correction does not start the work again."""

    def depends_on(self, workspace: Workspace) -> object:
        saved = find_corpus(workspace, self.corpus_id)
        return saved.rows, saved.roles, saved.curation

    def open(self, workspace: Workspace) -> Corpus:
        return with_corrections(find_corpus(workspace, self.corpus_id).open(), {})


class Layout(_OnTheMap, frozen=True):
    """Give the rows an `x` and `y`, from their wording or from a run's own embeddings."""

    method: Method
    points: int
    run_id: str | None = None

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus = self.open(workspace)
        rows = map_rows(corpus, self.points)
        progress(N_("Reading the messages"))
        if self.run_id is None:
            places = project(wording_embeddings(corpus, rows), self.method, progress)
        else:
            router, embeddings = find_run(workspace, self.run_id).router, []
            for start in range(0, len(rows), _BATCH):
                progress(N_("Reading the messages"), 0.3 * start / len(rows))
                embeddings.append(router.embed(corpus.messages.loc[rows[start : start + _BATCH]]))
            places = project(np.vstack(embeddings), self.method, progress.part(0.3, 1))
        pd.DataFrame(places, rows, ["x", "y"]).to_parquet(folder / POINTS)


class Predictions(_OnTheMap, frozen=True):
    """Find `predicted` and `confidence` for the rows of the map."""

    points: int
    run_id: str

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus = self.open(workspace)
        messages = corpus.messages.loc[map_rows(corpus, self.points)]
        routed = find_run(workspace, self.run_id).route(messages, corpus, progress, with_keywords=False)
        routed[["predicted", "confidence"]].to_parquet(folder / POINTS)
