"""The desk's long work: routing a batch, ordering messages for labelling, and comparing two models."""

from pathlib import Path
from typing import ClassVar

import pandas as pd

from govtext_core.explore.informative import POOL, most_informative
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.training.retraining import unseen_test_rows
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.service import in_service
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import VIEWS, Computation, Task


class BatchRouting(Task, frozen=True):
    """Route messages that have come to the desk, and keep the answers as one batch."""

    stored_as: ClassVar[str] = "Routing"
    lane: ClassVar[str] = VIEWS
    corpus_id: str
    column: str
    run_id: str
    name: str
    who: str
    rows: tuple[int, int] | None = None  # the start and the stop of a batch; or else every unlabelled row

    def run(self, workspace: Workspace, progress: Progress) -> None:
        desk = Desk(find_corpus(workspace, self.corpus_id), self.column)
        rows = pd.RangeIndex(*self.rows) if self.rows else desk.unrouted
        originals = rows[~desk.corpus.is_copy[rows]]
        # Another model may have been promoted since the page was drawn.
        run = in_service(desk.saved, self.column) or find_run(workspace, self.run_id)
        desk.route(run, originals, self.name, self.who, progress)


class LabellingOrder(Computation, frozen=True):
    """Order the unlabelled messages by how much a label for each would teach."""

    column: str
    run_id: str | None

    def depends_on(self, workspace: Workspace) -> object:
        """Leave single decisions out: the order holds until there is a new model, or it is half used up."""
        saved = find_corpus(workspace, self.corpus_id)
        decided = len(saved.labelled_by(self.column).corrections)
        return saved.rows, saved.roles.title, saved.roles.body, 2 * decided // POOL

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        progress(N_("Choosing the messages that teach the most"))
        corpus = find_corpus(workspace, self.corpus_id).labelled_by(self.column)
        rows = most_informative(corpus, find_run(workspace, self.run_id).router if self.run_id else None)
        pd.DataFrame({"row": rows}).to_parquet(folder / "order.parquet")

    @staticmethod
    def read(folder: Path) -> pd.Index:
        return pd.Index(pd.read_parquet(folder / "order.parquet")["row"])


class CandidateComparison(Computation, frozen=True):
    """Ask the model in service and a candidate about the test rows that neither has learned from."""

    stored_as: ClassVar[str] = "Trial"
    column: str
    serving_id: str
    candidate_id: str

    def depends_on(self, workspace: Workspace) -> object:
        """Leave the labels out: they are joined on later, so a correction rescores both models at once."""
        saved = find_corpus(workspace, self.corpus_id)
        return saved.rows, saved.roles.title, saved.roles.body

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        progress(N_("Finding near-duplicates and splitting"))
        desk = Desk(find_corpus(workspace, self.corpus_id), self.column)
        runs = {
            "serving": find_run(workspace, self.serving_id),
            "candidate": find_run(workspace, self.candidate_id),
        }
        own = [run.parts for run in runs.values() if run.corpus_id == self.corpus_id]
        rows = unseen_test_rows(desk.corpus, own)
        if len(own) < len(runs):  # a model from elsewhere may have learned any row that came with its label
            arrived_unlabelled = desk.corpus.text(self.column)[rows] == ""
            rows = rows[arrived_unlabelled | rows.isin(desk.routed.index)]
        said = {
            side: run.router.route(desk.corpus.messages.loc[rows], progress.part(at / 2, at / 2 + 0.5), False)
            for at, (side, run) in enumerate(runs.items())
        }
        for side, table in said.items():
            table.to_parquet(folder / f"{side}.parquet")

    def read(self, workspace: Workspace, folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return both models' answers like two runs' predictions, with today's labels and class names."""
        corpus = find_corpus(workspace, self.corpus_id).scored_by(self.column)

        def labelled(side: str, run_id: str) -> pd.DataFrame:
            said = find_run(workspace, run_id).in_todays_names(
                pd.read_parquet(folder / f"{side}.parquet"), corpus
            )
            said["label"] = corpus.labels[said.index]
            return said[said["label"] != ""]

        return labelled("serving", self.serving_id), labelled("candidate", self.candidate_id)
