import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace.corpora import add_sample
from pages.widgets.context import choose, workspace
from pages.widgets.text import heading, plain

heading(_("govtext: every message to the right desk"), _("Everything stays on this computer."))

own, sample = st.columns(2)
with own.container(border=True, height="stretch"):
    st.markdown(f"**{_('Your own messages')}**")
    st.write(
        _("Bring a spreadsheet with one message a row and, to train a model, the department that handled it.")
    )
    if st.button(_("Load messages"), icon=":material/upload_file:"):
        st.switch_page("pages/data.py")
with sample.container(border=True, height="stretch"):
    st.markdown(f"**{_('The built-in sample')}**")
    st.write(
        _(
            "About a thousand messages to ten departments of an invented city, "
            "written and labelled by a model."
        )
    )
    if st.button(_("Open the sample"), type="primary", icon=":material/play_arrow:"):
        choose(corpus=add_sample(workspace()).id, run=None)
        st.switch_page("pages/train.py")

steps = [
    ("corpus", _("Explore"), _("See what people write about, and which matters are growing.")),
    ("train", _("Train"), _("Teach a model from the messages that were routed before.")),
    ("review", _("Review"), _("Find which departments' messages go astray, and why.")),
    ("route", _("Route"), _("Send new messages on, and hold the doubtful ones for a person.")),
]
for column, (page, name, purpose) in zip(st.columns(len(steps)), steps, strict=True):
    with column.container(border=True, height="stretch"):
        st.page_link(f"pages/{page}.py", label=f"**{name}**", icon=":material/arrow_forward:")
        st.caption(purpose)

st.caption(plain(_("Workspace: {folder}. Copying this folder makes a backup.", folder=workspace().folder)))
