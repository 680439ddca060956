"""The mark of an urgent message, and the list of words that give it."""

import streamlit as st

from govtext_core.corpus.curating import word_list
from govtext_core.corpus.urgency import SEPARATOR, default_words, listed_words
from govtext_core.i18n import _
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.urgent_words import change_urgent_words
from pages.widgets.actions import action_button, may_change
from pages.widgets.text import plain


def mark_if_urgent(words: str) -> None:
    if words:
        st.badge(plain(_("Urgent: {words}", words=words)), icon=":material/emergency_home:", color="red")


def edit_urgent_words(desk: Desk) -> None:
    saved, language = desk.saved, desk.corpus.language
    seen = listed_words(saved.curation.urgent_words, language)
    key = f"urgent_words_{saved.id}"

    def save() -> str:
        change_urgent_words(saved, seen, word_list(st.session_state[box]))
        return _("The urgent words were saved.")

    def restore() -> str:
        change_urgent_words(saved, seen, [*seen, *default_words(language)])
        return _("The urgent words were saved.")

    # With the list in its key, the box shows a colleague's words as soon as those are saved.
    box = f"{key}_{hash(seen)}"
    with st.popover(_("Urgent words"), icon=":material/emergency_home:"), st.form(key, border=False):
        st.text_area(
            _("A message that has one of these words comes first. Put commas or line breaks between them."),
            SEPARATOR.join(seen),
            height=260,
            width=560,
            key=box,
            disabled=not may_change(),
        )
        flagged = int((desk.urgent_words != "").sum())
        st.caption(_("The saved list flags {n} of {total} messages.", n=flagged, total=len(desk.corpus)))
        with st.container(horizontal=True):
            action_button(_("Save the list"), save, "urgent", (box, "save"), in_form=True, type="primary")
            action_button(
                _("Put back the built-in words"),
                restore,
                "urgent",
                (box, "restore"),
                in_form=True,
                disabled=set(default_words(language)) <= set(seen),
            )
