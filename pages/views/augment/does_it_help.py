"""Does augmentation help? The comparison, and its answer in plain words."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from govtext_core.charts.augmentation import gain_chart
from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.augmentation_trial import METHODS, NONE, Trial
from govtext_core.evaluation.comparison import Gain
from govtext_core.evaluation.metrics import ENOUGH, written_share
from govtext_core.i18n import _
from govtext_core.models.registry import MODELS, model_settings
from govtext_core.training.plan import Plan
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.lab import AugmentationTrial
from pages.views.augment.state import choose_copies
from pages.widgets.charts import clicked
from pages.widgets.context import workspace
from pages.widgets.controls import pick
from pages.widgets.jobs import on_request
from pages.widgets.plan import AUGMENTATIONS, choose_encoder, forecast
from pages.widgets.review.scores import explained
from pages.widgets.tables import listed, show_table
from pages.widgets.text import duration, plain, section

_NAMED_CLASSES = 8


def trial(saved: SavedCorpus) -> None:
    corpus = saved.open()
    st.caption(
        _(
            "The same model is trained four times on one split: with no augmentation, TDA, EDA and AEDA. "
            "The test messages of the Train page take no part, "
            "so choosing a method here does not flatter its score."
        )
    )
    st.caption(_(AUGMENTATIONS))
    with st.container(horizontal=True, gap="medium"):
        model = pick(_("Model"), MODELS, "model", Plan().model)
        choose_copies(saved)
        settings = choose_encoder(corpus) if hasattr(model_settings(model), "encoder") else {}
    plan = Plan(
        model=model, settings=settings, augmentation=saved.augmentation.model_copy(update={"method": "tda"})
    )
    task = AugmentationTrial(corpus_id=saved.id, plan=plan)
    if not task.folder(workspace()).exists():
        forecast([plan.model_copy(update={"augmentation": None}), *[plan] * len(METHODS)], corpus)
    if folder := on_request(task, _("Train and compare"), type="primary", icon=":material/play_arrow:"):
        _results(corpus, task.read(folder), folder.name)


def _results(corpus: Corpus, result: Trial, key: str) -> None:
    scopes = {False: _("All classes")} | ({True: _("Small classes")} if result.small_classes else {})
    picked = None
    for place, (small, title) in zip(st.columns(len(scopes), gap="large"), scopes.items(), strict=True):
        with place:
            section(title)
            _verdict(result, small)
            if method := clicked(gain_chart(result, small), f"gain_{key}_{small}", "method"):
                picked = method, small
            st.caption(_scope(result, small))
    st.caption(
        _(
            "A bar is the 95% interval: if it crosses the line, the difference may be chance. "
            "Click one to see what changed."
        )
    )
    _table(result)
    if picked:
        changed, name = result.changed(*picked), picked[0].upper()
        outcome = changed["mended"].map({True: _("Put right"), False: _("Made wrong")})
        extra = pd.DataFrame(
            {_("Outcome"): outcome, _("No augmentation"): changed[NONE], name: changed[picked[0]]}
        )
        listed(corpus, changed.index, "changed", name, extra)


def _verdict(result: Trial, small: bool) -> None:
    better, worse = (", ".join(result.clear_changes(sign, small)).upper() for sign in (1, -1))
    if better:
        st.success(_("A gain with {methods}, larger than chance would explain.", methods=better))
    elif worse:
        st.warning(_("No gain, and a loss with {methods}. Train without augmentation.", methods=worse))
    else:
        st.info(_("No gain: no method beats training without augmentation by more than chance."))


def _scope(result: Trial, small: bool) -> str:
    count, classes = len(result.right(NONE, small)), result.small_classes
    if not small:
        return _("Scored on {n:,} messages that none of the four learned from.", n=count)
    names = ", ".join(classes[:_NAMED_CLASSES]) + " …" * (len(classes) > _NAMED_CLASSES)
    return plain(_("{n:,} messages of the classes under 80% of the mean size: {names}", n=count, names=names))


def _table(result: Trial) -> None:
    def told(gain: Gain) -> str:
        return f"{100 * gain.value:+.1f}  [{100 * gain.low:+.1f}, {100 * gain.high:+.1f}]"

    methods, percent = (NONE, *METHODS), [_("Macro-F1")]
    table: dict[str, Sequence[object]] = {_("Method"): [_("No augmentation"), *map(str.upper, METHODS)]}
    scopes = {False: (_("Accuracy"), _("Gain in points of accuracy"))}
    if result.small_classes:
        scopes[True] = _("Accuracy in small classes"), _("Gain in small classes")
    for small, (accuracy, gain) in scopes.items():
        shares = [result.right(method, small).mean() for method in methods]
        if (count := len(result.right(NONE, small))) >= ENOUGH:
            table[accuracy] = shares
            percent.append(accuracy)
        else:
            table[accuracy] = [written_share(share, count) for share in shares]
        table[gain] = ["", *(told(result.gain(method, small)) for method in METHODS)]
    if len(result.predictions) >= ENOUGH:
        table[_("Macro-F1")] = [result.macro_f1(method) for method in methods]
    table[_("Time taken")] = [duration(result.seconds[method]) for method in methods]
    show_table(pd.DataFrame(table), "does_it_help", table.keys() & percent, subject=_("Method"))
    st.caption(explained("Macro-F1"))
