from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from govtext_core.i18n import _
from govtext_core.routing.storage import unzip_router, zip_folder
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.runs import SavedRun, add_router, list_runs
from govtext_core.workspace.service import services_of
from pages.widgets.actions import confirmed_button, on_change, saving
from pages.widgets.context import choose, current_run, is_demo, workspace
from pages.widgets.files import empty_uploaders, uploader_key
from pages.widgets.marking import showing
from pages.widgets.review.scores import written_accuracy
from pages.widgets.tables import download, show_table
from pages.widgets.text import corpus_name, heading, plain, section

heading(
    _("Save and load"), _("How does a model get to another computer? As a folder, which holds no message.")
)


def load(archive: UploadedFile | None) -> None:
    empty_uploaders()
    if archive:
        added = add_router(workspace(), archive.name.rpartition(".")[0], unzip_router(archive.getvalue()))
        choose(run=added.id)


def deletion(run: SavedRun) -> None:
    services = services_of(run)

    def delete() -> str:
        run.delete(in_service=bool(services))
        return _("“{name}” was deleted.", name=run.name)

    warnings = [_("The model “{name}” goes for good.", name=run.name)]
    for saved, column, fallback in services:
        warnings.append(_("It is in service for {column} in “{corpus}”.", column=column, corpus=saved.name))
        warnings.append(
            _("“{name}” will take over.", name=fallback.name)
            if fallback
            else _("No model will be in service there.")
        )
    label, confirmation = _("Delete this model"), _("Delete “{name}”", name=run.name)
    target = run.id, len(services)
    confirmed_button(
        label, " ".join(warnings), confirmation, delete, "delete", target, icon=":material/delete:"
    )


def manage(run: SavedRun) -> None:
    def rename(name: str) -> None:
        if name.strip():
            run.rename(name.strip())

    showing("", is_demo(run))
    section(plain(run.name))
    st.text_input(_("Name"), max_chars=80, **saving(f"name_{run.id}", run.name, rename))
    with st.container(horizontal=True):
        download(_("Save the model"), partial(zip_folder, run.model_folder), ".zip", type="primary")
        deletion(run)
    st.page_link("pages/route.py", label=_("Route a file"), icon=":material/arrow_forward:")


left, right = st.columns(2, gap="large")
with right:
    section(_("Load a model"))
    key = uploader_key("model_upload")
    st.file_uploader(_("A model's folder, as a zip file"), "zip", **on_change(key, load, _("Reading")))
with left:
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
        _("Test accuracy"): written_accuracy(saved),
        "MB": round(saved.model_bytes / 1e6, 1),
        _("Time"): datetime.fromtimestamp(int(saved.created)),
    }
    for saved in runs
]
show_table(pd.DataFrame(rows), "models")
