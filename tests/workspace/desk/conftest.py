import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.progress import SILENT
from govtext_core.training.plan import Plan
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.training import Training
from tests import samples


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def export():
    """A table with numbers that start at `first`."""

    def make(per_class=40, first=1000, seed=0):
        table = samples.table(per_class, seed=seed)
        return table.assign(number=range(first, first + len(table)))

    return make


@pytest.fixture
def saved(workspace, export):
    return add_corpus(workspace, "city", Corpus(export(), samples.ROLES.model_copy(update={"id": "number"})))


@pytest.fixture
def run(workspace, saved):
    task = Training(corpus_id=saved.id, label="department", plan=Plan(), name="first")
    return find_run(workspace, task.run(workspace, SILENT))
