"""Train a model on a saved corpus."""

from govtext_core.progress import Progress
from govtext_core.routing.plan import Plan
from govtext_core.routing.run import train
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Task


class Training(Task, frozen=True):
    corpus_id: str
    label: str | None
    plan: Plan
    name: str

    @property
    def title(self) -> str:
        return self.name

    def run(self, workspace: Workspace, progress: Progress) -> str:
        saved = find_corpus(workspace, self.corpus_id)
        corpus = saved.open(saved.roles.model_copy(update={"label": self.label}))
        return add_run(workspace, saved.id, self.name, train(corpus, self.plan, progress)).id
