"""Train a model on a saved corpus. Runs that were split alike share their test rows for good."""

import pandas as pd

from govtext_core.corpus.splitting import Splitting, split
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.training.plan import Plan
from govtext_core.training.retraining import extended_split, train_on
from govtext_core.training.run import check_labels
from govtext_core.training.studies import run_title
from govtext_core.workspace.corpora import SavedCorpus, find_corpus
from govtext_core.workspace.runs import SavedRun, add_run, find_run
from govtext_core.workspace.service import runs_of
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Task


class Training(Task, frozen=True):
    corpus_id: str
    label: str | None
    plan: Plan
    name: str

    @staticmethod
    def named(saved: SavedCorpus, label: str | None, plan: Plan) -> "Training":
        return Training(corpus_id=saved.id, label=label, plan=plan, name=f"{label} · {run_title(plan)}")

    @property
    def title(self) -> str:
        return self.name

    def run(self, workspace: Workspace, progress: Progress) -> str:
        saved, splitting = find_corpus(workspace, self.corpus_id), self.plan.splitting
        # "The latest messages" and "no test" ask for a split of the corpus as it is today.
        afresh = splitting.by_time or not splitting.test_size
        earlier = [] if afresh else _splits(saved, self.label, splitting)
        return self._train(saved, self.plan, earlier, progress)

    def _train(self, saved: SavedCorpus, plan: Plan, earlier: list[pd.Series], progress: Progress) -> str:
        corpus = saved.labelled_by(self.label)
        check_labels(corpus)
        progress(N_("Finding near-duplicates and splitting"))
        parts = extended_split(corpus, plan.splitting, earlier or [split(corpus, plan.splitting)])
        return add_run(saved.workspace, saved.id, self.name, train_on(corpus, plan, parts, progress)).id


class Retraining(Training, frozen=True):
    """A model again, with its settings and its promised accuracy, on today's rows and labels."""

    base_id: str | None

    @classmethod
    def of(cls, saved: SavedCorpus, label: str, base: SavedRun | None) -> "Retraining":
        """With no model to go by, the default one."""
        plan = base.record.plan if base else Plan()
        name = f"{Training.named(saved, label, plan).name} · v{len(runs_of(saved, label)) + 1}"
        return cls(corpus_id=saved.id, label=label, plan=plan, name=name, base_id=base.id if base else None)

    def run(self, workspace: Workspace, progress: Progress) -> str:
        saved, plan = find_corpus(workspace, self.corpus_id), self.plan
        earlier = _splits(saved, self.label, plan.splitting)
        if self.base_id:
            plan = plan.model_copy(
                update={"accuracy": find_run(workspace, self.base_id).router.policy.accuracy}
            )
        if not plan.splitting.test_size:  # the new rows give some all the same
            plan = plan.model_copy(update={"splitting": Splitting()})
        return self._train(saved, plan, earlier, progress)


def _splits(saved: SavedCorpus, label: str | None, splitting: Splitting) -> list[pd.Series]:
    return [run.split for run in runs_of(saved, label) if run.record.plan.splitting == splitting]
