"""The models by name. A model's module, and torch with it, is imported only when it is asked for."""

from importlib import import_module
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import Model, Preset, Settings


class Entry(NamedTuple):
    path: str  # module and class, within this package
    title: str
    purpose: str
    group: Literal["main", "baseline", "member"] = "main"  # a member is meant only for `best`
    uses_torch: bool = True


MODELS = {
    "linear": Entry(
        "linear.model.Linear",
        N_("Quick model"),
        N_("Ready in seconds and hard to beat: start here."),
        uses_torch=False,
    ),
    "btcam": Entry(
        "neural.btcam.Btcam",
        N_("Key-word network"),
        N_("A network that attends to key words; made for uneven departments."),
    ),
    "hybrid": Entry(
        "neural.hybrid.Hybrid",
        N_("Long-letter network"),
        N_("A network that reads title and body apart; made for long petitions."),
    ),
    "intent": Entry(
        "intent.Intent",
        N_("Intent by style"),
        N_("Tells complaints from questions and proposals by their style."),
        uses_torch=False,
    ),
    "cst-sca": Entry(
        "encoders.cst_sca.CstSca",
        N_("Sentiment model"),
        N_("Reads sentiment; at its best with a pretrained encoder and a GPU."),
    ),
    "best": Entry(
        "ensemble.best.Best",
        N_("Automatic best"),
        N_("Blends whatever can be trained in the time given; half an hour at most."),
    ),
    "words": Entry(
        "linear.variants.WordLinear",
        N_("Quick model on words"),
        N_("The linear model on words and word pairs."),
        "member",
        uses_torch=False,
    ),
    "nbsvm": Entry(
        "linear.variants.NbSvm",
        N_("Naive Bayes machine"),
        N_("A linear machine whose features naive Bayes has weighed."),
        "member",
        uses_torch=False,
    ),
    "factored": Entry(
        "linear.factored.Factored",
        N_("Many small classes"),
        N_("A linear model for many small classes, which learn from each other."),
        "member",
        uses_torch=False,
    ),
    "fasttext": Entry(
        "neural.baselines.FastText",
        N_("Word averages"),
        N_("The mean of word and word-pair vectors."),
        "baseline",
    ),
    "textcnn": Entry(
        "neural.baselines.TextCnn",
        N_("Phrase network"),
        N_("Convolutions over two, three and four words."),
        "baseline",
    ),
    "textrnn": Entry(
        "neural.baselines.TextRnn", N_("Word-order network"), N_("The last states of a BiLSTM."), "baseline"
    ),
    "bilstm-att": Entry(
        "neural.baselines.BilstmAttention",
        N_("Attention network"),
        N_("A BiLSTM with attention over its states."),
        "baseline",
    ),
    "dpcnn": Entry(
        "neural.baselines.Dpcnn", N_("Deep phrase network"), N_("A deep pyramid of convolutions."), "baseline"
    ),
    "encoder": Entry(
        "encoders.encoder.FineTunedEncoder",
        N_("Pretrained model"),
        N_("A pretrained encoder such as BERT, fine-tuned."),
        "baseline",
    ),
}

# By pydantic's name for the limit, since its own sentences are in English alone.
_REFUSALS = {
    "ge": N_("{setting} cannot be {value}: the least is {limit}."),
    "gt": N_("{setting} cannot be {value}: it must be above {limit}."),
    "le": N_("{setting} cannot be {value}: the most is {limit}."),
    "lt": N_("{setting} cannot be {value}: it must be below {limit}."),
    "multiple_of": N_("{setting} cannot be {value}: it must be a multiple of {limit}."),
    "expected": N_("{setting} cannot be {value}: choose {limit}."),
}
_ANY_REFUSAL = N_("{setting} cannot be “{value}”; `govtext models` shows what it is like.")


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
        setting, limits = fault["loc"][0], fault.get("ctx", {})
        sentence = next((_REFUSALS[kind] for kind in limits if kind in _REFUSALS), _ANY_REFUSAL)
        limit = next(iter(limits.values()), "")
        raise UserError(sentence, setting=setting, value=fault["input"], limit=limit) from None
