"""The augmentation lab's long work. All of it keeps away from the test rows of the usual split."""

import json
from pathlib import Path
from typing import ClassVar

import pandas as pd

from govtext_core.augment.augmenter import Augmenter, Learned
from govtext_core.augment.export import labelled_originals
from govtext_core.augment.sample import draw_sample
from govtext_core.augment.settings import Augmentation
from govtext_core.augment.synonyms import Synonyms, learn_synonyms
from govtext_core.augment.topics import Topics, fit_topics, learn_topics
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TRAIN, Splitting, split
from govtext_core.evaluation.augmentation_trial import Trial, run_trial
from govtext_core.explore.copy_map import copy_map
from govtext_core.i18n import N_, _
from govtext_core.progress import Progress
from govtext_core.training.plan import Plan
from govtext_core.training.run import check_labels
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import TRAINING, Computation

SEED = Plan().seed  # so the lab shows what training with the usual settings will do
TOPIC_COUNTS = (1, 2, 3, 4, 6, 8, 12)


def training_rows(corpus: Corpus) -> pd.DataFrame:
    check_labels(corpus)
    originals = labelled_originals(corpus)
    return originals[split(corpus, Splitting()).loc[originals.index] == TRAIN]


class LabTask(Computation, frozen=True):
    def open(self, workspace: Workspace, progress: Progress) -> tuple[Corpus, pd.DataFrame]:
        progress(N_("Finding near-duplicates and splitting"))
        corpus = find_corpus(workspace, self.corpus_id).open()
        return corpus, training_rows(corpus)


class ClassTopics(LabTask, frozen=True):
    count: int

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus, train = self.open(workspace, progress)
        topics = learn_topics(train, corpus.preparation, Augmentation(topics=self.count), SEED, progress)
        (folder / "topics.json").write_text(topics.model_dump_json(), "utf-8")
        train[["label"]].to_parquet(folder / "labels.parquet")

    @staticmethod
    def topics(folder: Path) -> Topics:
        return Topics.model_validate_json((folder / "topics.json").read_bytes())

    @staticmethod
    def labels(folder: Path) -> pd.Series:
        """Read the labels of the training rows."""
        return pd.read_parquet(folder / "labels.parquet")["label"]


class CorpusSynonyms(LabTask, frozen=True):
    """These are learned apart from the topics, so that another number of topics does not repeat the work."""

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus, train = self.open(workspace, progress)
        samples = draw_sample(train, corpus.preparation, SEED, progress.part(0, 0.2))
        synonyms = learn_synonyms(samples, corpus.preparation, SEED, progress.part(0.2, 1))
        (folder / "synonyms.json").write_text(synonyms.model_dump_json(), "utf-8")

    @staticmethod
    def read(folder: Path) -> Synonyms:
        return Synonyms.model_validate_json((folder / "synonyms.json").read_bytes())


class Coherences(LabTask, frozen=True):
    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus, train = self.open(workspace, progress)
        samples, rows = draw_sample(train, corpus.preparation, SEED, progress.part(0, 0.1)), []
        for at, count in enumerate(TOPIC_COUNTS):
            part = progress.part(0.1, 1).part(at / len(TOPIC_COUNTS), (at + 1) / len(TOPIC_COUNTS))
            coherence = fit_topics(samples, count, SEED, part).coherence()
            rows += [(count, label, value) for label, value in coherence.items()]
        pd.DataFrame(rows, columns=["topics", "label", "coherence"]).to_parquet(folder / "coherences.parquet")

    @staticmethod
    def read(folder: Path) -> pd.DataFrame:
        return pd.read_parquet(folder / "coherences.parquet")


class Copies(LabTask, frozen=True):
    settings: Augmentation

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        corpus, train = self.open(workspace, progress)
        topics = ClassTopics(corpus_id=self.corpus_id, count=self.settings.topics)
        synonyms = CorpusSynonyms(corpus_id=self.corpus_id)
        topics.run(workspace, progress.part(0, 0.1))  # as a rule, both are there already
        synonyms.run(workspace, progress.part(0.1, 0.2))
        learned = Learned(
            topics=topics.topics(topics.folder(workspace)), synonyms=synonyms.read(synonyms.folder(workspace))
        )
        copies = Augmenter(learned, corpus.preparation, self.settings).copies(
            train, SEED, progress.part(0.2, 0.8)
        )
        copies.to_parquet(folder / "copies.parquet")
        copy_map(corpus, train.index, copies).to_parquet(folder / "map.parquet")

    @staticmethod
    def copies(folder: Path) -> pd.DataFrame:
        return pd.read_parquet(folder / "copies.parquet")

    @staticmethod
    def points(folder: Path) -> pd.DataFrame:
        return pd.read_parquet(folder / "map.parquet")


class AugmentationTrial(Computation, frozen=True):
    lane: ClassVar[str] = TRAINING
    plan: Plan

    @property
    def title(self) -> str:
        return f"{_('Does it help?')} {self.plan.model}"

    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None:
        trial = run_trial(find_corpus(workspace, self.corpus_id).open(), self.plan, progress)
        trial.predictions.to_parquet(folder / "predictions.parquet")
        (folder / "seconds.json").write_text(json.dumps(trial.seconds), "utf-8")

    @staticmethod
    def read(folder: Path) -> Trial:
        return Trial(
            pd.read_parquet(folder / "predictions.parquet"),
            json.loads((folder / "seconds.json").read_bytes()),
        )
