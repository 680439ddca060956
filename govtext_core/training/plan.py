"""Everything that is chosen before a model is trained."""

import math
from typing import Any, Literal

from pydantic import BaseModel, Field

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import Splitting
from govtext_core.models.contract import Preset, Settings
from govtext_core.models.registry import model_class, model_settings
from govtext_core.pretrained import Device

_CLASS_CHARACTERS_A_SECOND = 8e7  # on two cores


class Plan(BaseModel, frozen=True, extra="forbid"):
    model: str = "linear"
    preset: Preset = "tuned"
    settings: dict[str, Any] = {}  # changes to the preset
    augmentation: Augmentation | None = None
    splitting: Splitting = Splitting()
    seed: int = Field(0, ge=0, lt=2**32)
    device: Device = "auto"
    minutes: float | None = Field(None, gt=0)
    accuracy: float = Field(0.95, gt=0, le=1)  # that automatic routing must keep
    inputs: tuple[str, ...] = ()  # further columns that are known when a message arrives

    @property
    def seconds_to_learn(self) -> float:
        """A tenth of the time limit is kept for starting, testing and saving."""
        return 0.9 * 60 * (self.minutes or math.inf)

    def model_settings(self) -> Settings:
        return model_settings(self.model, self.preset, **self.settings)


def preset_augmentation(model: str, preset: Preset) -> Literal["tda", "none"]:
    """TDA is part of BTCAM as published."""
    return "tda" if (model, preset) == ("btcam", "paper") else "none"


def exact_epochs(model: str, epochs: int | None) -> dict[str, Any]:
    """Returns the settings that make a model run so many epochs, and not stop early."""
    fields = model_class(model).settings_class.model_fields
    return {
        name: value for name, value in {"epochs": epochs, "patience": 0}.items() if epochs and name in fields
    }


def estimated_seconds(plan: Plan, corpus: Corpus, on_gpu: bool) -> float:
    sample = corpus.messages.iloc[:: len(corpus) // 1000 + 1]
    characters = (sample["title"].str.len() + sample["body"].str.len()).mean()
    messages, augmenting = len(corpus) * (1 - plan.splitting.test_size), 0
    if plan.augmentation:
        messages, augmenting = messages * (1 + (plan.augmentation.copies or 0.7)), 15
    seconds = model_class(plan.model).seconds(plan.model_settings(), int(messages), characters, on_gpu)
    # A reader of the inputs or of the closing request is one more linear model. Each pays for every class.
    readers = bool(plan.inputs) + corpus.preparation.cuts_requests
    seconds += readers * model_class("linear").seconds(
        model_settings("linear"), int(messages), characters, False
    )
    seconds += (
        (1 + readers) * messages * (characters + 100) * corpus.labels.nunique() / _CLASS_CHARACTERS_A_SECOND
    )
    return min(seconds + augmenting, 60 * (plan.minutes or math.inf))
