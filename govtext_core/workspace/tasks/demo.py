"""The demo's background work. It has a lane of its own, so nothing that a visitor starts waits behind it."""

import os
import sys
from typing import ClassVar

from govtext_core.i18n import _
from govtext_core.models.registry import MODELS
from govtext_core.progress import Progress
from govtext_core.training.plan import Plan
from govtext_core.workspace import service
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Task
from govtext_core.workspace.tasks.lab import AugmentationTrial, Coherences, Copies
from govtext_core.workspace.tasks.training import Training

DEMO = "demo"  # the lane, and the name that the demo's decisions go under


class DemoTraining(Training, frozen=True):
    """Train a model unless it is there already. The first model of a label column goes into service."""

    lane: ClassVar[str] = DEMO

    def run(self, workspace: Workspace, progress: Progress) -> str:
        if MODELS[self.plan.model].uses_torch:
            _give_way()
        saved = find_corpus(workspace, self.corpus_id)
        made = (run for run in service.runs_of(saved, self.label) if run.name == self.name)
        run = next(made, None) or find_run(workspace, super().run(workspace, progress))
        if self.label and service.in_service(saved, self.label) is None:
            service.promote(saved, self.label, run, DEMO)
        return run.id


class LabResults(Task, frozen=True):
    """Compute what the lab would otherwise work out only when a button is pressed."""

    lane: ClassVar[str] = DEMO
    corpus_id: str

    @property
    def title(self) -> str:
        return _("Augmentation lab")

    def run(self, workspace: Workspace, progress: Progress) -> None:
        settings = find_corpus(workspace, self.corpus_id).augmentation
        tasks = [
            Copies(corpus_id=self.corpus_id, settings=settings),
            AugmentationTrial(corpus_id=self.corpus_id, plan=Plan(augmentation=settings)),
            Coherences(corpus_id=self.corpus_id),
        ]
        for at, task in enumerate(tasks):
            task.run(workspace, progress.part(at / len(tasks), (at + 1) / len(tasks)))


def _give_way() -> None:
    """Nobody is waiting for these networks, so the pages come first."""
    import torch

    torch.set_num_threads(max((os.cpu_count() or 1) // 4, 1))
    if sys.platform != "win32":
        os.nice(10)
