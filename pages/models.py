from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.routing.storage import unzip_router, zip_folder
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.runs import SavedRun, add_router, list_runs
from pages.widgets.context import choose, current_run, is_demo, workspace
from pages.widgets.marking import showing
from pages.widgets.tables import download, show_table
from pages.widgets.text import corpus_name, heading, plain, section

heading(
    _("Save and load"), _("How does a model get to another computer? As a folder, which holds no message.")
)

saving, loading = st.columns(2, gap="large")
with loading:
    section(_("Load a model"))
    key = f"model_upload_{st.session_state.setdefault('uploads', 0)}"
    if archive := st.file_uploader(_("A model's folder, as a zip file"), "zip", key=key):
        with st.spinner(_("Reading")):
            added = add_router(workspace(), archive.name.rpartition(".")[0], unzip_router(archive.getvalue()))
        choose(run=added.id)
        st.session_state["uploads"] += 1
        st.rerun()


def manage(run: SavedRun) -> None:
    showing("", is_demo(run))
    section(plain(run.name))
    name = st.text_input(_("Name"), run.name, max_chars=80, key=f"name_{run.id}_{run.name}").strip()
    if name and name != run.name:
        run.rename(name)
        st.rerun()
    with st.container(horizontal=True):
        download(_("Save the model"), partial(zip_folder, run.model_folder), ".zip", run.name, type="primary")
        with st.popover(_("Delete this model"), icon=":material/delete:"):
            if st.button(_("Delete"), type="primary"):
                run.delete()
                st.rerun()
    st.page_link("pages/route.py", label=_("Route a file"), icon=":material/arrow_forward:")


with saving:
    if run := current_run():
        manage(run)
    else:
        st.info(_("There is no model here yet."))
        st.page_link("pages/train.py", label=_("Train"), icon=":material/arrow_forward:")
if not (runs := list_runs(workspace())):
    st.stop()

section(_("Models in this workspace"))
showing("", invented=False)  # each row says so for itself
corpora = {saved.id: corpus_name(saved) for saved in list_corpora(workspace())}
rows = [
    {
        _("Name"): saved.name,
        _("Corpus"): corpora.get(saved.corpus_id or ""),
        _("Model"): saved.record.plan.model,
        _("Label"): saved.record.roles.label,
        _("Accuracy when trained"): saved.record.accuracy,
        "MB": round(saved.model_bytes / 1e6, 1),
        _("Time"): datetime.fromtimestamp(int(saved.created)),
    }
    for saved in runs
]
show_table(
    pd.DataFrame(rows).astype({_("Accuracy when trained"): float}),
    "models",
    percent=[_("Accuracy when trained")],
)
