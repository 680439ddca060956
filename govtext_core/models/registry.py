"""The models by name. A model's module, and torch with it, is imported only when it is asked for."""

from importlib import import_module
from typing import Any, NamedTuple

from pydantic import ValidationError

from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import Model, Preset, Settings


class Entry(NamedTuple):
    path: str  # module and class, within this package
    purpose: str
    baseline: bool = False
    uses_torch: bool = True


MODELS = {
    "linear": Entry(
        "linear.model.Linear", N_("Ready in seconds and hard to beat: start here."), uses_torch=False
    ),
    "btcam": Entry(
        "neural.btcam.Btcam", N_("A network that attends to key words; made for uneven departments.")
    ),
    "hybrid": Entry(
        "neural.hybrid.Hybrid", N_("A network that reads title and body apart; made for long petitions.")
    ),
    "intent": Entry(
        "intent.Intent", N_("Tells complaints from questions and proposals by their style."), uses_torch=False
    ),
    "cst-sca": Entry(
        "encoders.cst_sca.CstSca", N_("Reads sentiment; at its best with a pretrained encoder and a GPU.")
    ),
    "best": Entry(
        "ensemble.best.Best", N_("Blends whatever can be trained in the time given; half an hour at most.")
    ),
    "words": Entry(
        "linear.variants.WordLinear", N_("The linear model on words and word pairs."), True, False
    ),
    "nbsvm": Entry(
        "linear.variants.NbSvm", N_("A linear machine whose features naive Bayes has weighed."), True, False
    ),
    "factored": Entry(
        "linear.factored.Factored",
        N_("A linear model for many small classes, which learn from each other."),
        True,
        False,
    ),
    "fasttext": Entry("neural.baselines.FastText", N_("The mean of word and word-pair vectors."), True),
    "textcnn": Entry("neural.baselines.TextCnn", N_("Convolutions over two, three and four words."), True),
    "textrnn": Entry("neural.baselines.TextRnn", N_("The last states of a BiLSTM."), True),
    "bilstm-att": Entry(
        "neural.baselines.BilstmAttention", N_("A BiLSTM with attention over its states."), True
    ),
    "dpcnn": Entry("neural.baselines.Dpcnn", N_("A deep pyramid of convolutions."), True),
    "encoder": Entry(
        "encoders.encoder.FineTunedEncoder", N_("A pretrained encoder such as BERT, fine-tuned."), True
    ),
}


def model_class(name: str) -> type[Model[Any]]:
    if name not in MODELS:
        raise UserError("There is no model {name}; choose from {names}.", name=name, names=", ".join(MODELS))
    module, _, attribute = MODELS[name].path.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def model_settings(name: str, preset: Preset = "tuned", **changes: object) -> Settings:
    settings_class = model_class(name).settings_class
    if unknown := sorted(changes.keys() - settings_class.model_fields.keys()):
        raise UserError("The model {name} has no setting {setting}.", name=name, setting=unknown[0])
    try:
        return settings_class.model_validate((settings_class.paper if preset == "paper" else {}) | changes)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(
            "{setting} cannot be {value} ({reason}).",
            setting=fault["loc"][0],
            value=fault["input"],
            reason=fault["msg"],
        ) from None
