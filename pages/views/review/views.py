"""The views of the review. Each takes assignments of any meaning, and leads down to the messages."""

import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.errors import error_rate_chart, trend_chart
from govtext_core.charts.flow import flow_chart
from govtext_core.charts.palette import class_colours
from govtext_core.evaluation import breakdowns
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.confusing_terms import pair_table
from govtext_core.evaluation.findings import department_findings, leading_causes
from govtext_core.evaluation.misroutes import balance
from govtext_core.explore.search import search
from govtext_core.i18n import _
from govtext_core.workspace.desk import desk_columns
from pages.views.review.causes import bullets
from pages.widgets.charts import clicked, show_chart, show_figure
from pages.widgets.controls import pick
from pages.widgets.review.cases import Cases
from pages.widgets.tables import show_table
from pages.widgets.text import section

_FLOWS, _BARS = 20, 12


def pairs(assignments: Assignments, cases: Cases, key: str) -> None:
    if assignments.pairs.empty:
        st.success(_("No message went astray."))
        return
    largest = assignments.pairs.head(_FLOWS)
    caption = _("Each band is messages that belong on the left and were sent to the right.")
    if len(largest) < (flows := len(assignments.pairs)):
        caption += " " + _(
            "The {shown} largest of {n} flows of misrouted messages.", shown=len(largest), n=flows
        )
    st.caption(caption)
    flow = flow_chart(largest, _colours(assignments), assignments.label_title, assignments.predicted_title)
    show_figure(flow)
    section(_("Commonest misroutes"))
    st.caption(
        _("Pulling terms: words in these messages that are typical of the class they were sent to.")
        + " "
        + _("Tick a pair to list its messages.")
    )
    with st.spinner(_("Reading")):
        table = pair_table(assignments, assignments.pairs)
    order = hash((*assignments.pairs["label"], *assignments.pairs["predicted"]))
    event = show_table(
        table, "pairs", [_("Share lost")], order, on_select="rerun", selection_mode="single-row"
    )
    for at in event.selection.rows:
        _list_pair(assignments, cases, *assignments.pairs.loc[at, ["label", "predicted"]])


def department(assignments: Assignments, cases: Cases, key: str) -> None:
    flows = balance(assignments.scores.confusion).sort_values("lost", ascending=False, kind="stable")
    name = pick(_("Department"), flows.index, "class")
    own = assignments.astray[(assignments.astray[["label", "predicted"]] == name).any(axis=1)]
    bullets([*department_findings(assignments.scores, name), *leading_causes(own)])
    sides = (
        ("label", "predicted", _("Where its messages went"), _("Lost")),
        ("predicted", "label", _("Whose messages it received"), _("Wrongly received")),
    )
    lists = []
    for column, (side, other, question, kind) in zip(st.columns(2, gap="large"), sides, strict=True):
        rows = own[own[side] == name]
        if len(rows):
            with column:
                st.markdown(f"**{question}**")
                chart = bar_chart(
                    rows[other].value_counts().head(_BARS), _("Messages"), _colours(assignments)
                )
                picked = clicked(chart, f"{side}_{key}_{name}")
            lists.append((rows[rows[other] == picked] if picked else rows, kind, side))
    if assignments.times.notna().any():
        st.markdown(f"**{_('Over time')}**")
        show_chart(trend_chart(breakdowns.trend(assignments, name)))
    else:
        st.caption(_("With a time column, the trend would be shown here."))
    for rows, kind, side in lists:
        cases.show(assignments.shown(rows), kind, side)


def breakdown(assignments: Assignments, cases: Cases, key: str) -> None:
    roles = assignments.corpus.roles
    columns = assignments.corpus.table.columns.drop(
        [roles.title, roles.body, roles.time, roles.id], errors="ignore"
    )
    names = {"length": _("Length in characters")} | ({"time": _("Time")} if roles.time else {})
    names |= {f"column:{column}": _("Column: {name}", name=column) for column in columns}
    by = pick(_("Misroutes by"), names, "by", format_func=names.__getitem__)
    kind, _colon, column = by.partition(":")
    if kind == "column":
        is_label = column in desk_columns(cases.saved)
        bands = breakdowns.by_column(
            assignments, column, cases.saved.labelled_by(column) if is_label else None
        )
    else:
        bands = breakdowns.by_time(assignments) if kind == "time" else breakdowns.by_length(assignments)
    if kind == "time" and (undated := int(bands.isna().sum())):
        st.caption(_("Messages with no time: {n:,}. They count everywhere but over time.", n=undated))
    st.caption(
        _("Grey lines are 95% intervals: long ones mean few messages. Click a bar to list its misroutes.")
    )
    title = column or names[by]
    chart = error_rate_chart(breakdowns.error_rates(assignments, bands), title)
    if band := clicked(chart, f"bands_{key}_{by}"):
        cases.show(
            assignments.shown(assignments.astray[bands[assignments.astray.index] == band]), f"{title} {band}"
        )


def any_message(assignments: Assignments, cases: Cases, key: str) -> None:
    corpus = assignments.corpus
    query = st.text_input(
        _("Find a message by its words or its number"), width=420, key="words", bind="query-params"
    ).strip()
    if not query:
        cases.show(assignments.shown(assignments.astray), _("All misrouted messages"))
        return
    rows = search(corpus, corpus.table.index, query)
    found = assignments.table.reindex(rows).fillna({"label": corpus.labels})
    cases.show(assignments.shown(found), query)


def _list_pair(assignments: Assignments, cases: Cases, label: str, predicted: str) -> None:
    cases.show(assignments.shown(assignments.between(label, predicted)), f"{label} → {predicted}")


def _colours(assignments: Assignments) -> dict[str, str]:
    return class_colours(assignments.corpus.labels.unique())
