"""The start page's four steps, each with one figure and the pages that lie behind it."""

import streamlit as st

from govtext_core.i18n import _
from govtext_core.routing.plan import Plan
from govtext_core.routing.policy import HOLD
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.demo import DEPARTMENT, PROMISE
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.widgets.review.scores import accuracy_now

Figure = tuple[str, str]  # a value, and what it counts


def tour(saved: SavedCorpus | None, run: SavedRun | None) -> None:
    steps = [
        (
            _("Explore"),
            _("See what people write about, and which matters are growing."),
            {"hotspots": _("Hot spots"), "map": _("Map")},
        ),
        (
            _("Train"),
            _("Teach a model from the messages that were routed before."),
            {"train": _("Train"), "compare": _("Compare")},
        ),
        (
            _("Review"),
            _("Find which departments' messages go astray, and why."),
            {"review": _("Misroutes"), "reports": _("Reports")},
        ),
        (
            _("Route"),
            _("Send new messages on, and hold the doubtful ones for a person."),
            {"desk": _("Desk"), "route": _("Route a file")},
        ),
    ]
    figures = _figures(saved, run) if saved else {}
    for at, (column, (name, purpose, links)) in enumerate(zip(st.columns(len(steps)), steps, strict=True)):
        with column.container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"**{at + 1} · {name}**")
            if at in figures:
                st.metric(figures[at][1], figures[at][0])
            st.container(height="stretch").caption(purpose)
            for page, title in links.items():
                st.page_link(f"pages/{page}.py", label=title, icon=":material/arrow_forward:")
    if saved and saved.invented:
        _about_the_demo(saved)


def _figures(saved: SavedCorpus, run: SavedRun | None) -> dict[int, Figure]:
    figures = {0: (f"{saved.rows:,}", _("Messages"))}
    if run and run.corpus_id == saved.id and len(tested := run.predictions):
        astray = (tested["label"] != tested["predicted"]).sum()
        figures[1] = f"{accuracy_now(run):.1%}", _("Test accuracy")
        figures[2] = f"{astray:,} / {len(tested):,}", _("Misrouted in the test")
    if saved.roles.label and len((desk := Desk(saved, saved.roles.label)).routed):
        figures[3] = f"{len(desk.waiting(HOLD)):,}", _("Waiting for a person")
    return figures


def _about_the_demo(saved: SavedCorpus) -> None:
    if len(routed := Desk(saved, DEPARTMENT).routed):
        story = _(
            "In the demo, a model learned from the earlier messages and then routed {n} new ones, "
            "{share:.0%} of them without a person. It promised {promise:.0%} accuracy, not the usual "
            "{usual:.0%}: that takes more messages to prove.",
            n=len(routed),
            share=(routed["decision"] != HOLD).mean(),
            promise=PROMISE,
            usual=Plan().accuracy,
        )
        st.caption(story)
