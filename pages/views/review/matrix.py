"""The confusion matrix, with the figures that come from it."""

import streamlit as st

from govtext_core.charts.confusion import Shares, confusion_chart
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.grouping import BY_CLASS, groupings, matrix_of, side_by_side
from govtext_core.evaluation.misroutes import most_confused
from govtext_core.i18n import _
from pages.widgets.charts import selected
from pages.widgets.controls import pick, switch
from pages.widgets.review.cases import Cases
from pages.widgets.review.scores import headline, per_class
from pages.widgets.text import section

_SIZES, _MOST_WHOLE = (16, 32, 48), 80  # more columns would leave no room for their names


def matrix(assignments: Assignments, cases: Cases, key: str) -> None:
    offered = groupings(assignments)
    names: dict[Shares, str] = {"counts": _("Counts"), "rows": _("By row"), "columns": _("By column")}
    with st.container(horizontal=True, vertical_alignment="center"):
        grouping = BY_CLASS
        if len(offered) > 1:
            grouping = switch(
                _("Group the units"),
                {name: _(name) for name in offered},
                "group",
                label_visibility="collapsed",
            )
        shares = switch(_("Share"), names, "cells", label_visibility="collapsed")
        groups = offered[grouping]
        confusion = matrix_of(assignments.scores.confusion, groups)
        drawn = most_confused(confusion, _choose_size(len(confusion)))
    caption = _("Blue cells arrived, orange ones went astray. Click a cell to list its messages.")
    if grouping == BY_CLASS:
        drawn = side_by_side(drawn, assignments.units)
    else:
        caption = _(
            "Blue cells stayed in their group, orange ones left it. Click a cell to list its messages."
        )
    st.caption(caption)
    chart = confusion_chart(confusion, shares, assignments.label_title, assignments.predicted_title, drawn)
    for cell in selected(chart, f"matrix_{key}_{grouping}", "cell"):
        label, predicted = cell["label"], cell["predicted"]
        cases.show(assignments.shown(assignments.between(label, predicted, groups)), f"{label} → {predicted}")
    headline(assignments.scores)
    section(_("By class"))
    per_class(assignments.scores)


def _choose_size(classes: int) -> int:
    if classes <= _SIZES[0]:
        return classes
    names = {size: _("The {shown} most confused of {n}", shown=size, n=classes) for size in _SIZES}
    if classes <= _MOST_WHOLE:
        names = {size: name for size, name in names.items() if size < classes}
        names[classes] = _("All {n}", n=classes)
    return pick(
        _("Size of the matrix"), names, "size", format_func=names.__getitem__, label_visibility="collapsed"
    )
