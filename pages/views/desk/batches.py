"""A new export: added to the corpus, routed, and handed to the departments."""

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.matching import NEW, as_export_of, match, reused_ids
from govtext_core.i18n import _
from govtext_core.routing.dispatch import department_sheets
from govtext_core.routing.router import beside
from govtext_core.tables.reading import Source, read_table
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.jobs import submit, wake
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.tasks.desk import Routing
from pages.views.desk.deciding import decision_keys, outcome
from pages.views.desk.suggestion import heading
from pages.widgets.context import visitor, workspace
from pages.widgets.explanation import explain_at_desk
from pages.widgets.files import uploaded
from pages.widgets.jobs import watch
from pages.widgets.routed import decision_counts, routed_messages
from pages.widgets.tables import download_sheets, show_table
from pages.widgets.text import corpus_name, plain, section


def load_batch(saved: SavedCorpus, desk: Desk | None, run: SavedRun | None) -> None:
    """Rows are never taken out of a corpus again, so the visitor first sees what would be added."""
    corpus = saved.open()

    def read(*sources: Source) -> Corpus:
        return as_export_of(corpus, read_table(*sources))

    if told := st.session_state.pop("appended", None):
        st.toast(told, duration="long")
    key = f"batch_{st.session_state.setdefault('uploads', 0)}"
    if (upload := uploaded(key, read, f"{saved.id} {saved.roles}")) is None:
        return
    name, export = upload
    wake(workspace(), Routing.lane)
    rows = match(corpus, export)
    new = rows.kinds == NEW
    sentence = _(
        "{new} messages are new to {corpus}, and {known} are there already.",
        new=int(new.sum()),
        known=int((~new).sum()),
        corpus=corpus_name(saved),
    )
    st.write(plain(sentence))
    if reused := reused_ids(corpus, export, rows):
        st.warning(_("{n} of the new ones have the number of another message; both will be kept.", n=reused))
    if new.any():
        show_table(export.table[new], "new_messages", height=145)
    if st.button(_("Add and route") if run else _("Add to the corpus"), type="primary"):
        with st.spinner(_("Reading")):
            appended = append(saved, export.table, visitor())
        if desk and run and appended.added:
            _route(desk, run, name, (appended.added.start, appended.added.stop))
        st.session_state["uploads"] += 1
        st.session_state["appended"] = _(
            "Added {n} messages, and took {labels} labels for earlier ones from the file.",
            n=len(appended.added),
            labels=appended.relabelled,
        )
        st.rerun()


def route_the_rest(desk: Desk, run: SavedRun) -> None:
    """The routing that is under way, or else an offer to route what has no label."""
    if watch(Routing, desk.saved.id) or not (count := len(desk.unrouted)):
        return
    if st.button(_("Route the {n} messages that have no label", n=count), icon=":material/alt_route:"):
        _route(desk, run, desk.saved.name, None)
        st.rerun()


def routed_batch(desk: Desk, run: SavedRun, advisers: list[SavedRun]) -> None:
    route_the_rest(desk, run)
    if desk.routed.empty:
        return
    files = {batch.id: f"{batch.name} · {batch.when}" for batch in reversed(desk.batches) if batch.name}
    if len(files) < len(desk.batches):
        files[0] = _("Typed messages")
    section(_("Routed batches"))
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.selectbox(
            _("Routed batches"), files, format_func=files.__getitem__, label_visibility="collapsed", width=420
        )
        ids = [chosen] if chosen else [batch.id for batch in desk.batches if not batch.name]
        routed, corpus = desk.routed[desk.routed["batch"].isin(ids)], desk.corpus
        advice = {f"{heading(one)} ({_('Suggested')})": _advice(one, desk, routed.index) for one in advisers}
        table = beside(corpus.table.loc[routed.index], pd.DataFrame(advice, routed.index))
        download_sheets(
            _("One sheet a department"),
            lambda: department_sheets(table, routed, corpus.labels),
            subject=files[chosen].partition(" · ")[0],
            type="primary",
        )
    decision_counts(routed)
    row = routed_messages(corpus, routed, "batch", {_("Label"): corpus.labels[routed.index], **advice})
    if row is not None:
        decision_keys(desk, row, run)
        outcome(desk)
        explain_at_desk(run, corpus.messages.loc[[row]], desk, "picked")


def _route(desk: Desk, run: SavedRun, name: str, rows: tuple[int, int] | None) -> None:
    task = Routing(
        corpus_id=desk.saved.id, column=desk.column, run_id=run.id, name=name, who=visitor(), rows=rows
    )
    submit(workspace(), task)


def _advice(run: SavedRun, desk: Desk, rows: pd.Index) -> pd.Series:
    kept = st.session_state.setdefault("advice", {})
    if (key := (run.id, desk.saved.id)) not in kept or not kept[key].index.equals(rows):
        with st.spinner(_("Routing messages")):
            kept[key] = run.router.route(desk.corpus.messages.loc[rows], with_keywords=False)["predicted"]
    return kept[key]
