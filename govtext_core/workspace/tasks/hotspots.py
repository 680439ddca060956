"""The groups that a corpus's messages fall into. Each result is read with `Groups.load`."""

from pathlib import Path

from govtext_core.explore.hotspots import Grain, find_hot_spots
from govtext_core.explore.topics import find_topics
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Computation


class _Grouping(Computation, frozen=True):
    def depends_on(self, workspace: Workspace) -> object:
        """Not on the labels, so a correction does not start the work again."""
        saved = find_corpus(workspace, self.corpus_id)
        return saved.rows, saved.roles.title, saved.roles.body, saved.open().preparation


class HotSpots(_Grouping, frozen=True):
    grain: Grain = "usual"

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_hot_spots(find_corpus(workspace, self.corpus_id).open(), self.grain, progress).save(folder)


class Topics(_Grouping, frozen=True):
    count: int = 12

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_topics(find_corpus(workspace, self.corpus_id).open(), self.count, progress).save(folder)
