"""The best model that the time allows: the linear one, blended with whichever networks fit and help."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut, Model, Settings, softmax
from govtext_core.models.registry import model_class, model_settings
from govtext_core.progress import Progress
from govtext_core.text.hub import SMALL

# In the order in which they get time. A network that the linear model has not taught is weaker alone,
# but its errors are its own, which is what a blend needs.
NETWORKS: list[tuple[str, dict[str, Any]]] = [
    ("btcam", {}),
    ("textcnn", {"teaching": 0, "epochs": 6, "dropout": 0.4}),
    ("hybrid", {}),
]
_USUAL_SECONDS = 28 * 60
_FEWEST_TO_BLEND = 100  # validation rows
_RESTRAINT = 8.0  # on the networks' weights: they have to earn them
_LEAST_SHARE = 0.05  # below this, a network is not worth its size and its time in predicting


class BestSettings(Settings, frozen=True):
    encoder: str = Field(SMALL, min_length=1, title=N_("Encoder: small, a folder, or a Hugging Face name"))


class Member(NamedTuple):
    name: str
    model: Model[Any]
    weight: float = 1.0


class Best(Model[BestSettings]):
    settings_class = BestSettings

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        progress = progress.within(_USUAL_SECONDS) if math.isinf(progress.deadline) else progress
        encoder = self.settings.encoder
        self.settings = BestSettings(encoder=Path(encoder).name or encoder)  # a saved model names no path
        blends = len(validation) >= _FEWEST_TO_BLEND
        linear = self._new("linear", {}).fit(train, validation, None, progress.part(0, 0.02 if blends else 1))
        self.members_ = [Member("linear", linear)]
        if not blends:
            return linear.held_out_
        # That one has learned the validation rows, so a twin that has not stands in for it on them.
        twin = self._new("linear", {"folds": 0}).fit(
            train, validation.iloc[:0], None, progress.part(0.02, 0.03)
        )
        opinions = [twin.predict_proba(validation)]
        for name, model, share in self._affordable(encoder, train, progress.part(0.03, 1)):
            self.members_.append(Member(name, model.fit(train, validation, unlabelled, share)))
            opinions.append(model.held_out_.probabilities)
        targets = self.targets(validation)
        weights = _blend_weights(opinions, targets)
        self.findings_[N_("The blend")] = pd.DataFrame(
            {
                N_("Model"): [member.name for member in self.members_],
                N_("Validation accuracy"): [np.mean(own.argmax(axis=1) == targets) for own in opinions],
                N_("Weight"): weights,
            }
        )
        members = zip(self.members_, weights.tolist(), strict=True)
        self.members_ = [member._replace(weight=weight) for member, weight in members if weight]
        if [member.name for member in self.members_] == ["linear"]:
            return linear.held_out_
        return HeldOut(_blend(opinions, weights), targets)

    def _new(self, name: str, settings: dict[str, Any]) -> Model[Any]:
        return model_class(name)(model_settings(name, **settings), self.preparation, self.seed, self.device)

    def _affordable(
        self, encoder: str, train: pd.DataFrame, progress: Progress
    ) -> Iterator[tuple[str, Model[Any], Progress]]:
        """Networks, each with its share of the time that is left when its turn comes."""
        from govtext_core.models.devices import hardware

        size = len(train), train["original"].str.len().mean(), hardware(self.device).is_gpu
        total = progress.seconds_left
        for name, settings in _wanted(encoder):
            model, left = self._new(name, settings), progress.seconds_left
            needed = model.seconds(model.settings, *size)
            # A deadline shortens a network's schedule, but a fifth of it would teach too little.
            if left > max(needed / 5, 30) or (name == "encoder" and left > 120):
                done = 1 - left / total
                yield name, model, progress.part(done, min(done + needed / total, 1)).within(0.85 * left)

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        opinions = [member.model.predict_proba(messages) for member in self.members_]
        return _blend(opinions, np.array([member.weight for member in self.members_]))

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        parts = [(weight, model.embed(messages)) for _, model, weight in self.members_]
        return np.hstack(
            [w * part / np.linalg.norm(part, axis=1, keepdims=True).clip(1e-9) for w, part in parts]
        )

    def character_weights(self, messages: pd.DataFrame) -> list[np.ndarray]:
        """Of the members that agree with the blend, on a common scale: the others explain another class."""
        opinions = [member.model.predict_proba(messages) for member in self.members_]
        weights = np.array([member.weight for member in self.members_])
        agree = np.argmax(opinions, axis=2) == _blend(opinions, weights).argmax(axis=1)
        votes = (weights[:, None] * (agree | ~agree.any(axis=0))).T
        explanations = zip(
            *(member.model.character_weights(messages) for member in self.members_), strict=True
        )
        return [
            vote / np.abs(shares).sum(axis=1).clip(1e-9) @ np.array(shares)
            for vote, shares in zip(votes, explanations, strict=True)
        ]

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
        each = [
            model_class(name).seconds(model_settings(name, **own), messages, characters, on_gpu)
            for name, own in _wanted(settings.encoder)
        ]
        return min(sum(each), _USUAL_SECONDS)


def _wanted(encoder: str) -> list[tuple[str, dict[str, Any]]]:
    return NETWORKS if encoder == SMALL else [("encoder", {"encoder": encoder}), *NETWORKS]


def _blend(opinions: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    return softmax(np.tensordot(weights, np.log(np.clip(opinions, 1e-12, 1)), axes=1))


def _blend_weights(opinions: list[np.ndarray], targets: np.ndarray) -> np.ndarray:
    """Shares that sum to one, under which the validation labels are most likely. The first is linear's."""
    from scipy.optimize import minimize

    def loss(weights: np.ndarray) -> float:
        right = _blend(opinions, weights)[np.arange(len(targets)), targets]
        return _RESTRAINT * np.square(weights[1:]).sum() - np.log(right.clip(1e-12)).sum()

    weights = minimize(loss, np.eye(len(opinions))[0], bounds=[(1e-3, 10)] * len(opinions)).x
    weights[weights < _LEAST_SHARE * weights.sum()] = 0
    return weights / weights.sum()
