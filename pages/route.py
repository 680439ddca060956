import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.earlier_orders import earlier_labels
from govtext_core.i18n import _
from govtext_core.progress import Progress, Update
from govtext_core.routing.clues import input_columns
from govtext_core.routing.dispatch import department_sheets, in_readers_language
from govtext_core.routing.router import beside
from govtext_core.workspace.demo import inbox
from govtext_core.workspace.service import in_service
from pages.widgets.context import current_corpus, is_demo, need_run
from pages.widgets.files import choose_roles, say_sheets_left_out, upload_identity, uploaded
from pages.widgets.marking import showing
from pages.widgets.routed import answer_columns, decision_counts, say_if_all_is_held
from pages.widgets.tables import download_sheets, download_table, show_messages
from pages.widgets.text import heading, plain

heading(_("Route a file"), _("Where should each of these new messages go?"))
run = need_run()
router, saved = run.router, current_corpus()
if saved and (serving := in_service(saved, run.record.roles.label)) and serving.id != run.id:
    st.warning(plain(_("The model in the sidebar is not the one in service, {name}.", name=serving.name)))
if upload := uploaded("inbox", router.read, run.id):
    name, guessed = upload
    showing(name, invented=False)
    say_sheets_left_out(guessed.table)
    with st.container(horizontal=True):
        roles = choose_roles(guessed.table, guessed.roles, f"inbox_{hash(guessed.roles)}", ("title", "body"))
    corpus, source = Corpus(guessed.table, roles), str(upload_identity())
elif is_demo(run):
    showing("", invented=True)
    corpus, source = inbox(run), f"{run.id} {len(run.predictions)}"
    st.caption(
        _(
            "Until you choose a file: the demo's {n} test messages, which the model never learned.",
            n=len(corpus),
        )
    )
else:
    st.caption(_("Choose a file of new messages. It needs no labels, and you get it back with departments."))
    st.stop()

found = input_columns(corpus.table.columns, router.inputs)
if lacking := [name for name, column in zip(router.inputs, found, strict=True) if column is None]:
    st.info(
        plain(
            _(
                "The model also reads {columns}, which this file lacks, so it is less sure.",
                columns=", ".join(lacking),
            )
        )
    )

# Class names and quoted orders come from the corpus that the model learned from, or else from the sidebar's.
known = run.corpus if run.corpus_id else saved.labelled_by(run.record.roles.label) if saved else None
identity = source, corpus.roles, router.policy, router.urgent_words
if st.session_state.get("routed", [None])[0] != identity:
    bar = st.progress(0.0)

    def show(update: Update) -> None:
        bar.progress(update.fraction, _(update.stage))

    earlier = pd.Series(dtype="str") if known is None else earlier_labels(known, corpus.messages)
    st.session_state["routed"] = identity, router.route(corpus.messages, Progress(show), earlier=earlier)
    bar.empty()
routed = run.in_todays_names(st.session_state["routed"][1], known)

decision_counts(routed)
say_if_all_is_held(router)

with st.container(horizontal=True, vertical_alignment="center"):
    result = beside(corpus.table, in_readers_language(routed))
    download_table(_("Download for Excel"), lambda: result, type="primary")
    sheets = _("One sheet a department")
    download_sheets(sheets, lambda: department_sheets(corpus.table, routed), subject=_("by department"))
    download_table("CSV", lambda: result, ".csv")
show_messages(corpus, answer_columns(routed), "routed_messages", [_("Confidence")])
st.page_link(
    "pages/desk.py",
    label=_("Nothing is kept here. To work through the held messages, load the file at the desk."),
    icon=":material/support_agent:",
)
