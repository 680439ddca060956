"""What is saved, loaded and served: a model with its text preparation, calibration and routing policy."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import HeldOut, Model, Span
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.routing.keywords import keywords
from govtext_core.routing.novelty import Familiarity
from govtext_core.routing.policy import Policy, ranking
from govtext_core.tables.cells import label_key
from govtext_core.tables.reading import Source, read_table
from govtext_core.tables.roles import Roles, guess_roles
from govtext_core.text.preparation import joined
from govtext_core.text.threads import in_threads

_PLACES = (("predicted", "confidence"), ("second", "second_confidence"), ("third", "third_confidence"))
_BATCH = 2500  # messages between reports of progress


@dataclass(frozen=True, eq=False)
class Router:
    """Its methods take messages as they were written: a table with `title` and `body`."""

    name: str  # the model's, in the registry
    model: Model[Any]
    roles: Roles  # of the corpus that it learned from
    renamed: dict[str, str]  # that corpus's merged and renamed classes
    temperature: float
    policy: Policy
    familiarity: Familiarity

    @classmethod
    def around(
        cls, name: str, model: Model[Any], corpus: Corpus, train: pd.DataFrame, accuracy: float
    ) -> Self:
        """Complete a model that was fitted on these prepared rows."""
        familiarity = Familiarity.learn(joined(train[~train["is_copy"]]), model.preparation.language)
        temperature = fit_temperature(model.held_out_)
        router = cls(name, model, corpus.roles, corpus.renamed, temperature, Policy(), familiarity)
        return router.promising(accuracy)

    @property
    def classes(self) -> list[str]:
        return self.model.classes_

    @property
    def held_out(self) -> HeldOut:
        probabilities, targets = self.model.held_out_
        return HeldOut(calibrate(probabilities, self.temperature), targets)

    def promising(self, accuracy: float) -> Self:
        """The same router, with the thresholds that keep this accuracy."""
        return replace(self, policy=Policy.keeping(accuracy, self.held_out))

    def predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return calibrate(
            self.model.predict_proba(self.model.preparation.messages(messages)), self.temperature
        )

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        return self.model.embed(self.model.preparation.messages(messages))

    def explain(self, messages: pd.DataFrame) -> list[list[Span]]:
        return self.model.explain(self.model.preparation.messages(messages))

    def route(
        self, messages: pd.DataFrame, progress: Progress = SILENT, with_keywords: bool = True
    ) -> pd.DataFrame:
        """For each message: its three likeliest classes with their confidence, a decision, and keywords."""
        batches = [messages.iloc[start : start + _BATCH] for start in range(0, max(len(messages), 1), _BATCH)]
        progress(N_("Routing messages"))
        routed = []
        for batch in in_threads(partial(self._routed, with_keywords), batches, self.model.threads):
            routed.append(batch)
            progress(N_("Routing messages"), len(routed) / len(batches))
        return pd.concat(routed)

    def _routed(self, with_keywords: bool, messages: pd.DataFrame) -> pd.DataFrame:
        prepared = self.model.preparation.messages(messages)
        if not with_keywords:
            return pd.DataFrame(self._decisions(prepared, self.model.predict_proba(prepared)), prepared.index)
        probabilities, shares = self.model.predict_and_weigh(prepared)
        terms = keywords(self.model.preparation, prepared, shares)
        return pd.DataFrame(self._decisions(prepared, probabilities) | {"keywords": terms}, prepared.index)

    def _decisions(self, prepared: pd.DataFrame, uncalibrated: np.ndarray) -> dict[str, Any]:
        probabilities = calibrate(uncalibrated, self.temperature)
        columns: dict[str, Any] = {}
        for (name, confidence), numbers in zip(_PLACES, ranking(probabilities, 3).T, strict=False):
            columns[name] = np.array(self.classes, dtype=object)[numbers]
            columns[confidence] = probabilities[np.arange(len(numbers)), numbers].round(4)
        familiar = self.familiarity.recognises(joined(prepared), self.model.preparation.language)
        return columns | {"decision": self.policy.decide(probabilities, familiar)}

    def tested(self, messages: pd.DataFrame, labels: pd.Series, progress: Progress = SILENT) -> pd.DataFrame:
        """Each message's `label`, and then the columns of `route` but keywords."""
        predictions = self.route(messages, progress, with_keywords=False)
        predictions.insert(0, "label", labels)
        return predictions

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> pd.DataFrame:
        """Every row with its own columns, and then those of `route`."""
        return beside(corpus.table, self.route(corpus.messages, progress))

    def read(self, *sources: Source, progress: Progress = SILENT, **named: str | None) -> Corpus:
        return self.corpus_of(read_table(*sources, progress=progress), **named)

    def corpus_of(self, table: pd.DataFrame, **named: str | None) -> Corpus:
        """A table for this router. Roles that are not named go to the columns it learned from, if present."""
        chosen = {role: column for role, column in named.items() if column is not None}
        for role, column in self.roles.model_dump(include={"title", "body", "label"}).items():
            # The numbers of a file with no header say nothing about another file.
            if column in table and not column.isdigit() and column not in chosen.values():
                chosen.setdefault(role, column)
        return Corpus(table, guess_roles(table, **chosen))

    def known_labels(self, corpus: Corpus) -> pd.Series:
        """The corpus's labels as this router spells them. One that it has never seen stays as it is."""
        if corpus.roles.label is None:
            raise UserError("No label column was found; name the one that holds the right answers.")
        spelling = {label_key(name): name for name in self.classes}
        spelling |= {label_key(old): new for old, new in self.renamed.items()}
        return corpus.labels.map(
            {label: spelling.get(label_key(label), label) for label in corpus.labels.unique()}
        )


def beside(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Both tables' columns. A user's column that has one of the added names is kept as NAME_original."""
    for name in added.columns.intersection(table.columns):
        free = f"{name}_original"
        while free in table:
            free += "_original"
        table = table.rename(columns={name: free})
    return pd.concat([table, added], axis=1)
