"""Train a model on a saved corpus. Runs that were split alike share their test rows for good."""

import re
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.splitting import Splitting, split
from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import Preset
from govtext_core.models.registry import model_settings
from govtext_core.pretrained.hub import SUGGESTED_ENCODERS
from govtext_core.progress import Progress
from govtext_core.routing.clues import input_columns
from govtext_core.training.plan import Plan, preset_augmentation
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
    """Train a model again, with its settings and its promised accuracy, on today's rows and labels."""

    base_id: str | None

    @classmethod
    def of(cls, saved: SavedCorpus, label: str, base: SavedRun | None) -> "Retraining":
        """Return the task that trains `base` again, or the default model if there is none to go by."""
        plan = Plan() if base is None else _plan_of(base, saved) if base.was_brought_in else base.record.plan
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


def _plan_of(brought: SavedRun, saved: SavedCorpus) -> Plan:
    """Work out a plan from the settings that a model carries: the nearer preset, and what differs from it."""
    name, settings = brought.router.name, brought.router.model.settings
    differences: dict[Preset, dict[str, Any]] = {
        preset: {
            field: value for field, value in settings if value != getattr(model_settings(name, preset), field)
        }
        for preset in ("tuned", "paper")
    }
    preset = min(differences, key=lambda preset: len(differences[preset]))
    changes = settings.model_dump(mode="json", include=set(differences[preset]))
    if "encoder" in changes:
        changes["encoder"] = _encoder_here(brought.workspace, changes["encoder"])
    augmentation = Augmentation() if preset_augmentation(name, preset) == "tda" else None
    inputs = tuple(filter(None, input_columns(saved.open().table.columns, brought.router.inputs)))
    return Plan(model=name, preset=preset, settings=changes, augmentation=augmentation, inputs=inputs)


def _encoder_here(workspace: Workspace, saved_name: str) -> str:
    """Find the encoder that a model names. A saved model keeps only the last part of a folder's path."""
    last_part = PurePosixPath(saved_name).name
    if folder := workspace.pretrained("encoders").get(last_part):
        return str(folder)
    for name in chain(*SUGGESTED_ENCODERS.values()):
        if PurePosixPath(name).name == last_part:
            return name
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", saved_name):  # a name on the hub
        raise UserError(
            "This model was trained on the encoder {name}. To retrain it, copy that folder into the "
            "workspace's folder “encoders”.",
            name=last_part,
        )
    return saved_name


def _splits(saved: SavedCorpus, label: str | None, splitting: Splitting) -> list[pd.Series]:
    return [run.split for run in runs_of(saved, label) if run.record.plan.splitting == splitting]
