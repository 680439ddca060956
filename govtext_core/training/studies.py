"""The papers' ablation and baseline tables, as lists of plans."""

from itertools import product
from pathlib import PurePath
from typing import Any, NamedTuple

from govtext_core.augment.settings import Augmentation
from govtext_core.i18n import N_
from govtext_core.models.registry import model_class
from govtext_core.training.plan import Plan


class Row(NamedTuple):
    model: str
    settings: dict[str, str] = {}  # noqa: RUF012
    tda: bool = False


_BASELINES = ("fasttext", "dpcnn", "textcnn", "textrnn", "bilstm-att", "encoder")
STUDIES = {
    N_("BTCAM: without TDA, without SCBAM"): [
        Row("btcam", tda=True),
        Row("btcam"),
        Row("btcam", {"attention": "none"}, tda=True),
    ],
    N_("BTCAM: attention blocks"): [
        Row("btcam", {"attention": kind}, tda=True) for kind in ("scbam", "cbam", "se-spatial", "parallel")
    ],
    N_("BTCAM: baselines, with and without TDA"): [
        Row(model, tda=tda) for model in ("btcam", *_BASELINES) for tda in (True, False)
    ],
    N_("Hybrid: networks on body and title"): [
        Row("hybrid", {"body_reader": body, "title_reader": title})
        for body, title in product(("bilstm-cnn", "cnn", "bilstm"), ("cnn", "bilstm", "none"))
    ],
    N_("Hybrid: word vectors"): [
        Row("hybrid", {"vectors": kind}) for kind in ("fine-tuned", "static", "random")
    ],
    N_("CST-SCA: channels"): [
        Row("cst-sca", {"channels": kind}) for kind in ("both", "none", "cnn", "bigru", "bilstm")
    ],
}


def study_plans(
    study: str, base: Plan, tda: Augmentation, test_sizes: list[float], seeds: list[int]
) -> list[Plan]:
    """Plans every row at every split and seed. A model takes those of the base's settings that it has."""
    plans = []
    for test_size, seed, row in product(test_sizes, seeds, STUDIES[study]):
        fields = model_class(row.model).settings_class.model_fields
        changes: dict[str, Any] = {
            "model": row.model,
            "settings": {name: value for name, value in base.settings.items() if name in fields}
            | row.settings,
            "augmentation": tda if row.tda else None,
            "splitting": base.splitting.model_copy(update={"test_size": test_size, "seed": seed}),
            "seed": seed,
        }
        plans.append(base.model_copy(update=changes))
    return plans


def title_without_seed(plan: Plan) -> str:
    """Returns the model's name, and whatever was chosen otherwise than by default, in any language."""
    words = [plan.model, "paper" if plan.preset == "paper" else ""]
    words += [f"{name}={PurePath(str(value)).name}" for name, value in plan.settings.items()]
    words += [f"+{plan.augmentation.method.upper()}" if plan.augmentation else ""]
    words += [f"test={plan.splitting.test_size:g}" if plan.splitting.test_size != 0.2 else ""]
    words += [f"+{column}" for column in plan.inputs]
    words += ["by-time" if plan.splitting.by_time else ""]
    return " ".join(filter(None, words))


def run_title(plan: Plan) -> str:
    return title_without_seed(plan) + (f" seed={plan.seed}" if plan.seed else "")
