"""A model's figures."""

import streamlit as st

from govtext_core.evaluation.metrics import ENOUGH, Scores, written_share
from govtext_core.i18n import N_, _
from govtext_core.reports.figures import class_section, headline_figures
from govtext_core.workspace.runs import SavedRun
from pages.widgets.tables import show_table

MEANINGS = {
    "Accuracy": N_("The share of messages that went to the right class."),
    "Macro-F1": N_("The mean F1 of the classes: small ones count as much as large ones."),
    "Weighted F1": N_("The mean F1 of the classes, each weighted by its size."),
}


def written_accuracy(run: SavedRun) -> str | None:
    """Write a run's test accuracy as 87.3% or, from too few messages for that, as 3/4."""
    return None if run.accuracy is None else written_share(run.accuracy, len(run.predictions))


def explained(*figures: str) -> str:
    return " ".join(_("{term}: {meaning}", term=_(figure), meaning=_(MEANINGS[figure])) for figure in figures)


def accuracy_line(scores: Scores) -> str:
    if scores.rows < ENOUGH:
        return ""
    return _("Accuracy {value:.1%} (95% interval: {low:.1%} to {high:.1%}).", **scores.accuracy._asdict())


def headline(scores: Scores) -> None:
    figures = headline_figures(scores)
    for column, name, figure in zip(st.columns(len(MEANINGS)), MEANINGS, figures, strict=False):
        with column.container(
            border=True, height="stretch", horizontal=True, vertical_alignment="center", wrap=False
        ):
            st.metric(figure.name, figure.value, label_visibility="collapsed", width=96)
            st.caption(f"**{figure.name}** &ensp;{figure.note}  \n{_(MEANINGS[name])}", width="stretch")


def per_class(scores: Scores) -> None:
    classes = class_section(scores)
    st.caption(classes.note)
    show_table(classes.table, "per_class", percent=classes.percent)
