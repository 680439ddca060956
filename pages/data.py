from functools import partial

import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.palette import class_colours
from govtext_core.corpus.cleaning import DUPLICATE, EMPTY, UNLABELLED, left_out
from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.corpus.label_heading import label_heading
from govtext_core.corpus.summary import class_counts
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus, add_corpus
from govtext_core.workspace.demo import delete_demo
from govtext_core.workspace.todays_labels import as_of_today
from pages.views.data.recordings import recordings
from pages.widgets.actions import act_now, confirmed_button, may_change
from pages.widgets.charts import show_chart
from pages.widgets.context import choose, current_corpus, workspace
from pages.widgets.files import choose_roles, empty_uploaders, say_sheets_left_out, uploaded, uploader_key
from pages.widgets.tables import show_messages, show_table
from pages.widgets.text import corpus_name, heading, plain, section


def add(name: str, corpus: Corpus) -> None:
    empty_uploaders()
    choose(corpus=add_corpus(workspace(), name, corpus).id, run=None)


def deletion(saved: SavedCorpus) -> None:
    def delete() -> str:
        (delete_demo if saved.invented else SavedCorpus.delete)(saved)
        st.cache_data.clear()
        choose(corpus=None, run=None)
        return _("“{name}” was deleted.", name=saved.name)

    facts = {"name": saved.name, "n": saved.rows}
    warning = _("The {n:,} messages of “{name}” and their corrections go for good. Its models stay.", **facts)
    if saved.invented:
        warning = _("“{name}” belongs to the demo, so its models are removed with it.", **facts)
    confirmation = _("Delete “{name}”", **facts)
    confirmed_button(
        _("Delete this corpus"), warning, confirmation, delete, "delete", saved.id, icon=":material/delete:"
    )


heading(_("Load messages"), _("What is in the file, and was it read as you meant?"))

if not may_change():
    st.caption(_("You may look, but not change anything."))
elif upload := uploaded(uploader_key("upload"), read_corpus):
    act_now(partial(add, *upload))
recordings()

if (saved := current_corpus()) is None:
    st.stop()
section(plain(corpus_name(saved)))
corpus = saved.open()
say_sheets_left_out(corpus.table)
choices, preview = st.columns([1, 4])
with preview:
    show_table(as_of_today(saved).table, "messages", height=330)
with choices:
    key = f"{saved.id}_{hash(saved.roles)}_{st.session_state.setdefault('role_changes', 0)}"
    if (roles := choose_roles(corpus.table, saved.roles, key)) != saved.roles:
        st.session_state["role_changes"] += 1  # new keys, so that a refused choice is not tried again
        act_now(partial(saved.set_roles, roles))

cleaning, classes = st.columns([3, 2], gap="large")
with cleaning:
    section(_("Cleaning"))
    reasons = left_out(corpus)
    counts = {reason: int((reasons == reason).sum()) for reason in (EMPTY, DUPLICATE, UNLABELLED)}
    st.write(
        _(
            "Of {n} rows, {kept} can be trained on. The others stay in the corpus; click to see them.",
            n=len(corpus),
            kept=len(corpus) - sum(counts.values()),
        )
    )
    names = {reason: f"{_(reason)} {count}" for reason, count in counts.items()}
    reason = st.pills(_("Cleaning"), names, format_func=names.__getitem__, label_visibility="collapsed")
    if reason:
        show_messages(
            corpus,
            corpus.labels[reasons == reason].to_frame(label_heading(corpus)),
            reason,
            subject=_(reason),
        )
    if corpus.is_copy.any():
        st.caption(
            _(
                "{n} rows are augmented copies: they follow their source, and are never tested on.",
                n=corpus.is_copy.sum(),
            )
        )
    with st.container(horizontal=True):
        if roles.label:
            st.page_link("pages/train.py", label=_("Next: train a model"), icon=":material/arrow_forward:")
        st.page_link("pages/corpus.py", label=_("Explore it first"), icon=":material/bar_chart:")
    deletion(saved)
if len(sizes := class_counts(corpus)):
    with classes:
        section(_("{n} classes", n=len(sizes)))
        show_chart(bar_chart(sizes.head(20), _("Messages"), class_colours(sizes.index)))
