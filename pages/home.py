import streamlit as st

from govtext_core.i18n import _
from pages.views.home.tour import tour
from pages.widgets.context import current_corpus, current_run, workspace
from pages.widgets.demo import demo_buttons
from pages.widgets.text import heading, plain

heading(
    _("govtext: every message to the right desk"),
    _("Which department should handle each message? Everything stays on this computer."),
)
saved = current_corpus()
if saved:
    tour(saved, current_run())

own, demo = st.columns(2)
with own.container(border=True, height="stretch"):
    st.markdown(f"**{_('Your own messages')}**")
    st.write(
        _("Bring a spreadsheet with one message a row and, to train a model, the department that handled it.")
    )
    if st.button(_("Load messages"), icon=":material/upload_file:"):
        st.switch_page("pages/data.py")
with demo.container(border=True, height="stretch"):
    st.markdown(f"**{_('The demo')}**")
    st.write(
        _(
            "One click fills every page: about a thousand Chinese messages to an invented city, and tweets "
            "in English and Spanish. A model wrote and labelled them."
        )
    )
    demo_buttons()

if saved is None:
    tour(None, None)
st.caption(plain(_("Workspace: {folder}. Copying this folder makes a backup.", folder=workspace().folder)))
