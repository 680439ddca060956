"""The best model that the time allows: the linear one, blended with whichever others fit and help.

Every member is cross-validated on the same folds, so the blend and its thresholds rest on all the rows.
"""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from govtext_core.i18n import N_
from govtext_core.models.blending import member_weights
from govtext_core.models.contract import HeldOut, Model, Settings, softmax
from govtext_core.models.cross_validation import Folds
from govtext_core.models.registry import model_class
from govtext_core.pretrained.hub import SMALL, fetch
from govtext_core.progress import Progress, Update

_USUAL_SECONDS = 27 * 60
_FEWEST_TO_BLEND = 100  # held-out rows
_LINEAR, _FROZEN = ("linear", "factored", "words", "nbsvm"), "frozen"


class BestSettings(Settings, frozen=True):
    encoder: str = Field(SMALL, min_length=1, title=N_("Encoder: small, a folder, or a Hugging Face name"))


class Member(NamedTuple):
    name: str
    model: Model[Any]
    weight: float = 1.0


class _Overdue(Exception):
    """A member is still training when the time is up."""


class Best(Model[BestSettings]):
    settings_class = BestSettings

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        progress = progress.within(_USUAL_SECONDS) if math.isinf(progress.deadline) else progress
        encoder, folds = self.settings.encoder, Folds.of(train, validation, self.classes_, self.seed)
        self.settings = BestSettings(encoder=Path(encoder).name or encoder)  # a saved model names no path
        on_gpu, targets = encoder != SMALL and self._on_gpu(), folds.held_targets
        if encoder != SMALL:
            fetch(encoder, progress.part(0, 0))  # a wrong name is told at once
        wanted = _wanted(encoder, on_gpu) if len(targets) >= _FEWEST_TO_BLEND else [("linear", {})]
        size = len(folds.messages), train["original"].str.len().mean(), on_gpu
        needs = np.array([_seconds(name, settings, *size) for name, settings in wanted])
        marks = np.cumsum([0, *needs]) / needs.sum()
        members: list[Member] = []
        out_of_fold = []
        for number, (name, settings) in enumerate(wanted):
            # Time is kept back for the test rows, which an encoder reads slowly.
            share = progress.part(marks[number], marks[number + 1]).within(0.8 * progress.seconds_left)
            if members and name != _FROZEN and needs[number] > 2 * progress.seconds_left:
                continue  # the frozen encoder keeps only the layers that fit
            with suppress(_Overdue):
                share, model = _strict(share) if members else share, self._new(name, settings)
                if name == "encoder":
                    out_of_fold.append(self._cross_validate(name, settings, folds, share.part(0, 0.8)))
                    last = share.part(0.8, 1).within(0.9 * share.seconds_left)
                    model.fit(folds.messages, validation.iloc[:0], unlabelled, last)
                else:
                    out_of_fold.append(
                        model.fit(train, validation, unlabelled, share).held_out_.probabilities
                    )
                members.append(Member(name, model))
        del out_of_fold[len(members) :]
        weights = member_weights([_logs(own) for own in out_of_fold], targets)
        self.findings_[N_("The blend")] = pd.DataFrame(
            {
                N_("Model"): [member.name for member in members],
                N_("Validation accuracy"): [np.mean(own.argmax(axis=1) == targets) for own in out_of_fold],
                N_("Weight"): weights / weights.sum(),
            }
        )
        weighed = zip(members, weights.tolist(), strict=True)
        self.members_ = [member._replace(weight=weight) for member, weight in weighed if weight]
        return folds.held_out(_blend(out_of_fold, weights))

    def _on_gpu(self) -> bool:
        from govtext_core.pretrained.devices import hardware

        return hardware(self.device).is_gpu

    def _new(self, name: str, settings: dict[str, Any]) -> Model[Any]:
        kind = _kind(name)
        return kind(kind.settings_class(**settings), self.preparation, self.seed, self.device)

    def _cross_validate(
        self, name: str, settings: dict[str, Any], folds: Folds, progress: Progress
    ) -> np.ndarray:
        """Returns held-out probabilities, for a model that does not make its own."""
        out_of_fold, count = [], len(folds.numbers)
        for number in folds.numbers:
            learn, held = folds.messages[folds.learned(number)], folds.messages[folds.held(number)]
            step = progress.part(number / count, (number + 1) / count)
            step = step.within(progress.seconds_left / (count - number + 1.5))  # the last fit is the longest
            model = self._new(name, settings).fit(learn, learn.iloc[:0], None, step)
            own = pd.DataFrame(model.predict_proba(held), columns=model.classes_)
            out_of_fold.append(own.reindex(columns=self.classes_, fill_value=1e-4).to_numpy())
        return np.vstack(out_of_fold)

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return _blend([member.model.predict_proba(messages) for member in self.members_], self._weights)

    @property
    def _weights(self) -> np.ndarray:
        return np.array([member.weight for member in self.members_])

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        parts = [(weight, model.embed(messages)) for _, model, weight in self.members_]
        return np.hstack(
            [w * part / np.linalg.norm(part, axis=1, keepdims=True).clip(1e-9) for w, part in parts]
        )

    def character_weights(self, messages: pd.DataFrame, classes: np.ndarray) -> list[np.ndarray]:
        explanations = [member.model.character_weights(messages, classes) for member in self.members_]
        return _pooled(np.tile(self._weights, (len(messages), 1)), explanations)

    def predict_and_weigh(self, messages: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
        """The weights come from the members that agree with the blend: the others explain another class."""
        answers = [member.model.predict_and_weigh(messages) for member in self.members_]
        probabilities, explanations = zip(*answers, strict=True)
        blend = _blend(list(probabilities), self._weights)
        agree = np.argmax(probabilities, axis=2) == blend.argmax(axis=1)
        return blend, _pooled((self._weights[:, None] * (agree | ~agree.any(axis=0))).T, explanations)

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self.members_):
            (folder / str(number)).mkdir()
            member.model.save(folder / str(number))
        members = [(name, model.settings.model_dump(), weight) for name, model, weight in self.members_]
        (folder / "members.json").write_text(json.dumps(members), "utf-8")

    def load(self, folder: Path) -> None:
        members = json.loads((folder / "members.json").read_bytes())
        self.members_ = [
            Member(name, self._new(name, settings), weight) for name, settings, weight in members
        ]
        for number, member in enumerate(self.members_):
            member.model.classes_ = self.classes_
            member.model.load(folder / str(number))

    @classmethod
    def seconds(cls, settings: BestSettings, messages: int, characters: float, on_gpu: bool) -> float:
        wanted = _wanted(settings.encoder, on_gpu)
        return min(sum(_seconds(*member, messages, characters, on_gpu) for member in wanted), _USUAL_SECONDS)


def _wanted(encoder: str, on_gpu: bool) -> list[tuple[str, dict[str, Any]]]:
    """Lists the members in the order in which they get time. A CPU cannot fine-tune for every fold."""
    readers = [] if encoder == SMALL else [_FROZEN, "encoder"] if on_gpu else [_FROZEN]
    return [(name, {}) for name in _LINEAR] + [(name, {"encoder": encoder}) for name in readers]


def _kind(name: str) -> type[Model[Any]]:
    if name != _FROZEN:
        return model_class(name)
    from govtext_core.models.encoders.frozen import (
        Frozen,  # it is no model of its own, having no `small` form
    )

    return Frozen


def _seconds(name: str, settings: dict[str, Any], messages: int, characters: float, on_gpu: bool) -> float:
    kind = _kind(name)
    once = kind.seconds(kind.settings_class(**settings), messages, characters, on_gpu)
    return 5 * once if name == "encoder" else once


def _strict(progress: Progress) -> Progress:
    def listener(update: Update) -> None:
        progress.listener(update)
        if progress.seconds_left < 0:
            raise _Overdue

    return replace(progress, listener=listener)


def _pooled(votes: np.ndarray, explanations: Sequence[list[np.ndarray]]) -> list[np.ndarray]:
    """Sums the members' character weights, each brought to the size of its vote on that message."""
    return [
        vote / np.abs(shares).sum(axis=1).clip(1e-9) @ np.array(shares)
        for vote, *shares in zip(votes, *explanations, strict=True)
    ]


def _logs(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities.clip(1e-12))


def _blend(probabilities: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    return softmax(np.tensordot(weights, [_logs(own) for own in probabilities], axes=1))
