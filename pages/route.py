import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.writing import table_bytes
from govtext_core.i18n import _
from govtext_core.progress import Progress, Update
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.routing.router import beside
from pages.widgets.context import need_run
from pages.widgets.files import choose_roles, uploaded
from pages.widgets.tables import download, show_messages
from pages.widgets.text import heading

heading(_("Route a file"), _("Where should each of these new messages go?"))
run = need_run()
router = run.router
if (upload := uploaded("inbox", router.read, run.id)) is None:
    st.stop()
name, guessed = upload
with st.container(horizontal=True):
    roles = choose_roles(guessed.table, guessed.roles, f"inbox_{hash(guessed.roles)}", only=("title", "body"))
corpus = Corpus(guessed.table, roles)

identity = st.session_state["upload"][0], roles, router.policy
if st.session_state.get("routed", [None])[0] != identity:
    bar = st.progress(0.0)

    def show(update: Update) -> None:
        bar.progress(update.fraction, _(update.stage))

    st.session_state["routed"] = identity, router.route(corpus.messages, Progress(show))
    bar.empty()
routed = st.session_state["routed"][1]

meanings = {
    ROUTE: _("Confident enough to send on."),
    SHARE: _("Two departments are close: a lead and a co-handler."),
    HOLD: _("Doubtful or unfamiliar: a person should look."),
}
for column, (decision, meaning) in zip(st.columns(3), meanings.items(), strict=True):
    with column.container(border=True, height="stretch", gap="xxsmall"):
        st.metric(_(decision), int((routed["decision"] == decision).sum()))
        st.caption(meaning)

with st.container(horizontal=True):
    result = beside(corpus.table, routed)
    download(_("Download for Excel"), lambda: table_bytes(result), f"{name}_routed.xlsx", type="primary")
    download("CSV", lambda: table_bytes(result, ".csv"), f"{name}_routed.csv")
shown = {
    _("Suggested"): routed["predicted"],
    _("Confidence"): routed["confidence"],
    _("Decision"): routed["decision"].map({decision: _(decision) for decision in meanings}),
    _("Keywords"): routed["keywords"],
}
show_messages(corpus, pd.DataFrame(shown), "routed_messages", percent=[_("Confidence")])
