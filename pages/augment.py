import streamlit as st

from govtext_core.i18n import _
from pages.views.augment.copies import copies
from pages.views.augment.does_it_help import trial
from pages.views.augment.preview import preview
from pages.views.augment.state import open_lab
from pages.views.augment.terms import synonyms, topic_terms
from pages.widgets.context import need_labels
from pages.widgets.controls import open_view
from pages.widgets.text import heading

heading(
    _("Augmentation lab"),
    _("Do changed copies of the messages help the small classes? Training uses what you set here."),
)
saved = need_labels()
views = {
    "topics": _("Topic terms"),
    "synonyms": _("Synonyms"),
    "preview": _("Operations"),
    "copies": _("Balance and export"),
    "trial": _("Does it help?"),
}
view = open_view(views)
if view == "trial":
    trial(saved)
elif lab := open_lab(saved, with_synonyms=view in ("synonyms", "preview")):
    {"topics": topic_terms, "synonyms": synonyms, "preview": preview, "copies": copies}[view](lab)
    st.caption(
        _(
            "The lab learns from the {n:,} training messages, and never sees the test messages.",
            n=len(lab.labels),
        )
    )
