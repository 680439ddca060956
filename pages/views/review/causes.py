"""The view that leads the review: the misroutes sorted into named causes."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from govtext_core.evaluation import causes
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.findings import findings
from govtext_core.i18n import N_, _
from govtext_core.workspace.opening import SUSPECT_CHECKED
from pages.widgets.controls import pick_or_none
from pages.widgets.review.cases import Cases
from pages.widgets.text import plain, section

# The page and view in which each cause's step is taken.
_PAGES = {
    causes.WRONG_PLACE: ("data", None, N_("Load messages")),
    causes.TWO_NAMES: ("corpus", "classes", N_("Edit classes")),
    causes.TOO_FEW: ("corpus", "classes", N_("Edit classes")),
    causes.WRONG_LABEL: ("suspects", None, N_("Suspect labels")),
}


def why(assignments: Assignments, cases: Cases, key: str) -> None:
    if assignments.astray.empty:
        st.success(_("No message went astray."))
        return
    opened = st.query_params.get("cause")
    with st.container(gap="xsmall"):
        for cause, row in causes.summary(assignments.astray).iterrows():
            with st.container(border=True, gap="xsmall", key=f"cause_{_key(cause)}"):
                _describe(cause, row, opened == _key(cause))
                if opened == _key(cause):
                    _list(assignments, cases, cause)
    st.caption(_("Each message has the first cause that fits. Causes are inferred, so read some messages."))
    section(_("By department"))
    bullets(findings(assignments.scores))


def bullets(sentences: list[str]) -> None:
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in sentences))


def _describe(cause: str, row: pd.Series, is_open: bool) -> None:
    count, finding, step, buttons = st.columns([2, 11, 6, 3], vertical_alignment="center")
    with count.container(gap=None):
        st.markdown(f"**{row['messages']:,}** &ensp;:gray[{row['share']:.0%}]")
        st.html(f'<div class="share-bar"><i style="width:{row["share"]:.1%}"></i></div>')
    with finding.container(gap=None):
        st.markdown(f"**{row['name']}** &ensp;:small[{row['meaning']}]")
        st.caption(plain(row["chiefly"]))
    step.markdown(f":small[**{_('What to do')}** &ensp;{row['step']}]")
    with buttons.container(gap=None):
        label = _("Hide messages") if is_open else _("Show messages")
        st.button(
            label,
            key=f"list_{_key(cause)}_{is_open}",
            on_click=_open,
            args=(None if is_open else cause,),
            width="stretch",
        )


def _open(cause: str | None) -> None:
    """Keep the open cause in the address, so that a reload or a link shows its messages."""
    if cause:
        st.query_params["cause"] = _key(cause)
    else:
        st.query_params.pop("cause", None)


def _list(assignments: Assignments, cases: Cases, cause: str) -> None:
    rows = assignments.astray[assignments.astray["cause"] == cause]
    involved = causes.involved(rows)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        only = pick_or_none(_("Only"), involved.value_counts().index, "among", _("All classes"))
        if cause in _PAGES:
            page, view, title = _PAGES[cause]
            st.page_link(
                f"pages/{page}.py",
                label=_(title),
                icon=":material/arrow_forward:",
                query_params={"view": view} if view else None,
            )
    if cause == causes.WRONG_LABEL:  # like the suspect labels, this list must not be able to raise a score
        cases = replace(cases, reason=SUSPECT_CHECKED)
    shown = assignments.shown(rows[involved == only] if only else rows).drop(columns=_("Cause"))
    cases.show(shown, " · ".join(filter(None, [_(cause), only])), _key(cause))


def _key(cause: str) -> str:
    return cause.lower().replace(",", "").replace(" ", "-")
