"""The groups that a corpus's messages fall into. Each result is read with `Groups.load`."""

from pathlib import Path

from govtext_core.explore.groups import Groups
from govtext_core.explore.hotspots import Grain, find_matters
from govtext_core.explore.incidents import find_incidents
from govtext_core.explore.returns import find_returns
from govtext_core.explore.topics import find_topics
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Computation


class _Grouping(Computation, frozen=True):
    def depends_on(self, workspace: Workspace) -> object:
        """Leave the labels out, so that a correction does not start the work again."""
        saved = find_corpus(workspace, self.corpus_id)
        return saved.rows, saved.revision, saved.roles.model_dump(exclude={"label"}), saved.open().preparation


class HotSpots(_Grouping, frozen=True):
    grain: Grain = "usual"

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_matters(find_corpus(workspace, self.corpus_id).open(), self.grain, progress).save(folder)


class Incidents(_Grouping, frozen=True):
    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_incidents(find_corpus(workspace, self.corpus_id).open(), progress).save(folder)


class Returns(_Grouping, frozen=True):
    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        matters = HotSpots(corpus_id=self.corpus_id, version=self.version)
        matters.run(workspace, progress.part(0, 0.7))
        corpus = find_corpus(workspace, self.corpus_id).open()
        find_returns(corpus, Groups.load(matters.folder(workspace))).save(folder)


class Topics(_Grouping, frozen=True):
    count: int = 12

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        find_topics(find_corpus(workspace, self.corpus_id).open(), self.count, progress).save(folder)
