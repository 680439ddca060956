"""The start page's four steps, each with one figure and the pages that lie behind it."""

import streamlit as st

from govtext_core.evaluation.metrics import written_share
from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD
from govtext_core.training.plan import Plan
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.demo import DEPARTMENT, PROMISE
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun

Figure = tuple[str, str]  # what is counted, and its value


def tour(saved: SavedCorpus | None, run: SavedRun | None) -> None:
    purposes = {
        _("Explore"): _("See what people write about, and which matters are growing."),
        _("Train"): _("Teach a model from the messages that were routed before."),
        _("Review"): _("Find which departments' messages go astray, and why."),
        _("Route"): _("Send new messages on, and hold the doubtful ones for a person."),
    }
    links = [
        {"hotspots": _("Hot spots"), "map": _("Map")},
        {"train": _("Train"), "compare": _("Compare")},
        {"review": _("Misroutes"), "reports": _("Reports")},
        {"desk": _("Desk"), "route": _("Route a file")},
    ]
    figures = _figures(saved, run) if saved else {}
    columns = st.columns(len(purposes))
    for at, (name, purpose) in enumerate(purposes.items()):
        with columns[at].container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"**{at + 1} · {name}**")
            if at in figures:
                st.metric(*figures[at])
            st.container(height="stretch").caption(purpose)
            for page, title in links[at].items():
                st.page_link(f"pages/{page}.py", label=title, icon=":material/arrow_forward:")
    if saved and saved.invented:
        _about_the_demo(saved)


def _figures(saved: SavedCorpus, run: SavedRun | None) -> dict[int, Figure]:
    figures = {0: (_("Messages"), f"{saved.rows:,}")}
    if run and run.corpus_id == saved.id and len(tested := run.predictions):
        astray = (tested["label"] != tested["predicted"]).sum()
        figures[1] = _("Test accuracy"), written_share(1 - astray / len(tested), len(tested))
        figures[2] = _("Misrouted in the test"), f"{astray:,} / {len(tested):,}"
    if saved.roles.label and len((desk := Desk(saved, saved.roles.label)).routed):
        figures[3] = _("Waiting for a person"), f"{len(desk.waiting(HOLD)):,}"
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
