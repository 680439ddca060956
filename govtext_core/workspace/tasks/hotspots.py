"""The groups that a corpus's messages fall into. Each result is read with `Groups.load`."""

from pathlib import Path

from govtext_core.analysis.hotspots import Grain, find_hot_spots
from govtext_core.analysis.themes import find_topics
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Computation


class HotSpots(Computation, frozen=True):
    grain: Grain = "usual"

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_hot_spots(find_corpus(workspace, self.corpus_id).open(), self.grain, progress).save(folder)


class Topics(Computation, frozen=True):
    count: int = 12

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_topics(find_corpus(workspace, self.corpus_id).open(), self.count, progress).save(folder)
