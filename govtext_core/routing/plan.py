"""Everything that is chosen before a model is trained."""

from typing import Any

from pydantic import BaseModel, Field

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.splitting import Splitting
from govtext_core.models.contract import Device, Preset, Settings
from govtext_core.models.registry import model_settings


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

    def model_settings(self) -> Settings:
        return model_settings(self.model, self.preset, **self.settings)
