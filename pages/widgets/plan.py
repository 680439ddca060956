"""Choosing a model and how it is trained."""

from typing import Annotated, Any, get_args

import streamlit as st
from pydantic import Field
from streamlit.delta_generator import DeltaGenerator

from govtext_core.augment.settings import Augmentation, Method
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import Splitting
from govtext_core.i18n import N_, _
from govtext_core.models.contract import Preset
from govtext_core.models.registry import MODELS, model_settings
from govtext_core.pretrained import Device
from govtext_core.training.plan import Plan, estimated_seconds, preset_augmentation
from govtext_core.training.run import possible_inputs
from pages.widgets.access import choose_pretrained
from pages.widgets.context import need_corpus
from pages.widgets.controls import linked, linked_several, linked_value
from pages.widgets.settings import changed_settings, option_name
from pages.widgets.text import duration, plain

_BASELINE = "baseline"
_TEST_SIZES = [0.5, 0.4, 0.3, 0.2, 0.0]
_MOST_SEED, _MOST_MINUTES = 2**31, 10_000
AUGMENTATIONS = N_(
    "Ways to make copies: TDA changes a class's topic terms, EDA any word, and AEDA only the punctuation."
)


def choose_model() -> str:
    main = [name for name, entry in MODELS.items() if entry.group == "main"]
    captions = [*(_(MODELS[name].purpose) for name in main), _("The models that the papers compare with.")]
    model = st.radio(
        _("Model"),
        offered := [*main, _BASELINE],
        format_func=lambda name: _("A baseline") if name == _BASELINE else _titled(name),
        captions=captions,
        **linked("kind", offered, main[0]),
    )
    if model != _BASELINE:
        return model
    baselines = [name for name, entry in MODELS.items() if entry.group == "baseline"]
    return st.selectbox(
        _("A baseline"),
        baselines,
        format_func=lambda name: f"{_titled(name)}: {_(MODELS[name].purpose)}",
        label_visibility="collapsed",
        **linked("baseline", baselines, baselines[0]),
    )


def _titled(model: str) -> str:
    return f"{_(MODELS[model].title)} ({model})"


def choose_inputs(corpus: Corpus) -> list[str]:
    """None is chosen at first: only the office knows which columns were filled in after routing."""
    if not (columns := possible_inputs(corpus)):
        return []
    return st.multiselect(
        _("Further columns that are known when a message arrives"),
        columns,
        placeholder=_("None: the title and body alone"),
        help=_(
            "The model reads these too, and does without one that is empty. Leave out any column that is "
            "filled in or corrected after routing: the test would flatter the model."
        ),
        **linked_several("inputs", columns, []),
    )


def choose_plan(model: str, corpus: Corpus, in_view: DeltaGenerator) -> Plan:
    """The choices that matter most to this model stand `in_view`, and the others under Settings."""
    with in_view:
        inputs = choose_inputs(corpus)
        with st.spinner(_("Reading")):  # the first network loads torch
            settings = choose_encoder(corpus) if hasattr(model_settings(model), "encoder") else {}
    with st.expander(_("Settings"), icon=":material/tune:"):
        first, second, third = st.columns(3)
        with first:
            preset = choose_preset()
        methods, devices = ["none", *get_args(Method)], get_args(Device)
        usual = linked(f"{preset}_{model}_copies", methods, preset_augmentation(model, preset))
        method = second.selectbox(
            _("Augmentation"), methods, format_func=option_name, help=_(AUGMENTATIONS), **usual
        )
        device = third.selectbox(
            _("Device"), devices, format_func=option_name, **linked("device", devices, "auto")
        )
        test_size = first.select_slider(
            _("Training : test"), _TEST_SIZES, format_func=ratio, **linked("test", _TEST_SIZES, 0.2)
        )
        seed = second.number_input(
            _("Seed"),
            0,
            _MOST_SEED,
            help=_("The same seed gives the same split and the same model."),
            **linked_value("seed", 0, Annotated[int, Field(ge=0, le=_MOST_SEED)]),
        )
        place, name, limit = (in_view, "best_minutes", 30) if model == "best" else (third, "minutes", 0)
        minutes = place.number_input(
            _("Time limit in minutes (0: none)"),
            0,
            _MOST_MINUTES,
            **linked_value(name, limit, Annotated[int, Field(ge=0, le=_MOST_MINUTES)]),
        )
        latest, by_time = _("Test on the latest messages"), False
        if corpus.known_times.notna().any():
            by_time = first.checkbox(latest, **linked_value("latest", False))
        else:
            first.checkbox(latest, disabled=True, help=_("This corpus has no times."))
        st.divider()
        defaults = model_settings(model, preset)
        settings |= changed_settings(defaults, f"{preset}_{model}", leave_out=("encoder",))
    return Plan(
        model=model,
        preset=preset,
        settings=settings,
        augmentation=None if method == "none" else edited_augmentation(method),
        splitting=Splitting(test_size=test_size, by_time=by_time, seed=seed),
        seed=seed,
        device=device,
        minutes=minutes or None,
        inputs=tuple(inputs),
    )


def choose_preset() -> Preset:
    presets: dict[Preset, str] = {"tuned": _("Tuned"), "paper": _("As in the paper")}
    return st.selectbox(
        _("Preset"), presets, format_func=presets.__getitem__, **linked("preset", presets, "tuned")
    )


def ratio(test_size: float) -> str:
    return f"{10 - 10 * test_size:.0f} : {10 * test_size:.0f}"


def edited_augmentation(method: str) -> Augmentation:
    """With the rates, terms and synonyms that the analyst set in the lab."""
    return need_corpus().augmentation.model_copy(update={"method": method})


def choose_encoder(corpus: Corpus) -> dict[str, Any]:
    from govtext_core.pretrained.hub import SMALL, SUGGESTED_ENCODERS

    label = _("Encoder: small needs no download; or type a hub name or a folder")
    encoder = choose_pretrained(label, "encoders", [SMALL, *SUGGESTED_ENCODERS[corpus.language]])
    return {} if encoder == SMALL else {"encoder": encoder}


def forecast(plans: list[Plan], corpus: Corpus) -> None:
    """How long these will take, on what, and what they will download."""
    on_gpu, where = False, "CPU"
    if any(MODELS[plan.model].uses_torch for plan in plans):
        from govtext_core.pretrained.devices import hardware

        found = hardware(plans[0].device)
        on_gpu, where = found.is_gpu, found.name + (f" ({found.gigabytes:.0f} GB)" if found.gigabytes else "")
        if found.idle_card:
            st.warning(
                _(
                    "There is an NVIDIA card, but the installed torch cannot use it. Close govtext and start "
                    "it again with start.py, which installs the right build or says what to do. With no "
                    "internet, pack the folder again with `python start.py pack cu126` (cu130 for an RTX 50)."
                )
            )
    seconds = sum(estimated_seconds(plan, corpus, on_gpu) for plan in plans)
    st.caption(plain(_("Roughly {time} on {device}.", time=duration(seconds), device=where)))
    for encoder in {plan.settings["encoder"] for plan in plans if "encoder" in plan.settings}:
        announce_download(encoder)


def announce_download(name: str) -> None:
    from govtext_core.pretrained.hub import pending_download

    with st.spinner(_("Asking the model hub")):
        size = pending_download(name)
    if size:
        st.info(
            plain(
                _(
                    "{name} ({size:.0f} MB) will first be downloaded from huggingface.co.",
                    name=name,
                    size=size / 1e6,
                )
            )
        )
