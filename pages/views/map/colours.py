"""What the points of the map are coloured by."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from govtext_core.charts.message_map import Colouring
from govtext_core.charts.palette import MAIN, WARNING, class_colours
from govtext_core.corpus.label_heading import label_heading
from govtext_core.explore.groups import Groups
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.tasks.hotspots import Topics
from govtext_core.workspace.tasks.maps import POINTS, Predictions
from pages.widgets.controls import switch
from pages.widgets.jobs import computed


def choose_colouring(saved: SavedCorpus, run: SavedRun | None) -> str:
    """Offer the colourings that this corpus and model can show."""
    corpus = saved.open()
    offered = {
        "label": (label_heading(corpus), (corpus.labels != "").any()),
        "topic": (_("Topic"), True),
        "prediction": (_("Prediction"), run),
        "error": (_("Error"), run and run.corpus_id == saved.id and len(run.predictions)),
        "confidence": (_("Confidence"), run),
        "time": (_("Time"), corpus.times.notna().any()),
    }
    names = {key: name for key, (name, possible) in offered.items() if possible}
    return switch(_("Coloured by"), names, "colour")


def colouring(colour: str, saved: SavedCorpus, run: SavedRun | None, points: int) -> Colouring:
    """Every point is grey while its colour is being worked out."""
    corpus = saved.open()
    if colour == "label":
        return Colouring(
            corpus.labels[corpus.labels != ""], _("unlabelled"), class_colours(corpus.labels.unique())
        )
    if colour == "time":
        return Colouring(corpus.times, _("No time"))
    if colour == "topic" and (folder := computed(Topics(corpus_id=saved.id))):
        topics = Groups.load(folder).named()
        return Colouring(topics, _("Other messages"), class_colours(topics.unique()))
    if run and colour == "error":
        right, wrong, tested = _("Routed rightly"), _("Routed wrongly"), run.predictions
        verdicts = (tested["label"] == tested["predicted"]).map({True: right, False: wrong})
        return Colouring(verdicts, _("Not a test message"), {right: MAIN, wrong: WARNING}, named=False)
    if (
        run
        and colour != "topic"
        and (folder := computed(Predictions(corpus_id=saved.id, points=points, run_id=run.id)))
    ):
        routed = pd.read_parquet(folder / POINTS)
        if colour == "confidence":
            return Colouring(routed["confidence"])
        colours = class_colours(routed["predicted"].unique()) | class_colours(corpus.labels.unique())
        return Colouring(routed["predicted"], "", colours)
    return Colouring(pd.Series(dtype=float))


def narrowed(colours: Colouring) -> Colouring:
    """Among many classes the colours repeat; those that the visitor picks get one each."""
    if not (colours.colours and colours.named):
        return colours
    picked = st.multiselect(
        _("Pick out"), sorted(colours.values.unique()), placeholder=_("Every colour"), width=380
    )
    if not picked:
        return colours
    own = {name: colours.colours[name] for name in picked}
    return replace(
        colours,
        values=colours.values[colours.values.isin(picked)],
        rest=_("Other messages"),
        colours=own if len(set(own.values())) == len(own) else class_colours(picked),
    )
