import streamlit as st

from govtext_core.i18n import _
from pages.widgets.context import need_corpus
from pages.widgets.hot_spots import hot_spots, topics_over_time
from pages.widgets.text import heading

heading(_("Hot spots"), _("Which matters do many people write about, and which are growing?"))
saved = need_corpus()
matters, topics = st.tabs([_("Matters"), _("Topics over time")], on_change="rerun", key="hot_spots_view")
if matters.open:
    with matters:
        hot_spots(saved)
if topics.open:
    with topics:
        topics_over_time(saved)
