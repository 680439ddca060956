"""Choosing a model and how it is trained."""

from typing import Any, get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from govtext_core.augment.settings import Augmentation, Method
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import Splitting
from govtext_core.i18n import N_, _
from govtext_core.models.contract import Preset
from govtext_core.models.registry import MODELS, model_settings
from govtext_core.pretrained import Device
from govtext_core.training.plan import Plan, estimated_seconds, preset_augmentation
from pages.widgets.access import choose_pretrained
from pages.widgets.context import need_corpus
from pages.widgets.settings import changed_settings, option_name
from pages.widgets.text import duration, plain

AUGMENTATIONS = N_(
    "Ways to make copies: TDA changes a class's topic terms, EDA any word, and AEDA only the punctuation."
)


def choose_model() -> str:
    main = [name for name, entry in MODELS.items() if not entry.baseline]
    captions = [*(_(MODELS[name].purpose) for name in main), _("The models that the papers compare with.")]
    model = st.radio(
        _("Model"), [*main, ""], format_func=lambda name: name or _("A baseline"), captions=captions
    )
    if model:
        return model
    baselines = {name: f"{name}: {_(entry.purpose)}" for name, entry in MODELS.items() if entry.baseline}
    return st.selectbox(
        _("A baseline"), baselines, format_func=baselines.__getitem__, label_visibility="collapsed"
    )


def choose_plan(model: str, corpus: Corpus, in_view: DeltaGenerator) -> Plan:
    """The choices that matter most to this model stand `in_view`, and the others under Settings."""
    with in_view, st.spinner(_("Reading")):  # the first network loads torch
        settings = choose_encoder(corpus) if hasattr(model_settings(model), "encoder") else {}
    with st.expander(_("Settings"), icon=":material/tune:"):
        first, second, third = st.columns(3)
        with first:
            preset = choose_preset()
        methods = ["none", *get_args(Method)]
        usual = methods.index(preset_augmentation(model, preset))
        method = second.selectbox(
            _("Augmentation"), methods, usual, format_func=option_name, help=_(AUGMENTATIONS)
        )
        device = third.selectbox(_("Device"), get_args(Device), format_func=option_name)
        test_size = first.select_slider(
            _("Training : test"), [0.5, 0.4, 0.3, 0.2, 0.0], 0.2, format_func=ratio
        )
        seed = second.number_input(
            _("Seed"), 0, 2**31, 0, help=_("The same seed gives the same split and the same model.")
        )
        place, limit = (in_view, 30) if model == "best" else (third, 0)
        minutes = place.number_input(_("Time limit in minutes (0: none)"), 0, 10_000, limit)
        by_time = first.checkbox(_("Test on the latest messages"), disabled=corpus.roles.time is None)
        st.divider()
        defaults = model_settings(model, preset)
        settings |= changed_settings(defaults, f"{model}_{preset}", leave_out=("encoder",))
    return Plan(
        model=model,
        preset=preset,
        settings=settings,
        augmentation=None if method == "none" else edited_augmentation(method),
        splitting=Splitting(test_size=test_size, by_time=by_time, seed=seed),
        seed=seed,
        device=device,
        minutes=minutes or None,
    )


def choose_preset() -> Preset:
    presets: dict[Preset, str] = {"tuned": _("Tuned"), "paper": _("As in the paper")}
    return st.selectbox(_("Preset"), presets, format_func=presets.__getitem__)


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
                    "There is an NVIDIA card, but torch cannot use it. Update its driver, "
                    "delete the .venv folder and run start.py again: that installs a CUDA build."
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
