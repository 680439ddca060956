"""Call recordings as a source of messages."""

import streamlit as st

from govtext_core.i18n import _
from govtext_core.pretrained.speech import AUDIO_SUFFIXES, DEFAULT_WHISPER
from govtext_core.tables.reading import Upload
from govtext_core.workspace import jobs
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.tasks import TRAINING
from govtext_core.workspace.tasks.transcription import Transcription
from pages.widgets.access import choose_pretrained
from pages.widgets.actions import action_button
from pages.widgets.context import choose, fragment, workspace
from pages.widgets.files import empty_uploaders, uploader_key
from pages.widgets.jobs import job_status
from pages.widgets.plan import announce_download
from pages.widgets.text import plain


def recordings() -> None:
    listed = [job for job in jobs.list_jobs(workspace(), TRAINING) if job.kind == Transcription.kind()]
    with st.expander(_("Or transcribe call recordings"), icon=":material/call:"):
        _form()
    for job in listed:
        if job.state == jobs.DONE:
            if st.session_state.get("transcribing") == job.id:  # only for whoever asked for it
                del st.session_state["transcribing"]
                choose(corpus=job.result, run=None)
                st.rerun()
            continue
        fragment(every=1 if job.state in jobs.ACTIVE else None)(_status)(job)


def _form() -> None:
    key = uploader_key("recordings")
    files = st.file_uploader(_("Recordings"), list(AUDIO_SUFFIXES), accept_multiple_files=True, key=key)
    left, right = st.columns(2)
    with left:
        models = [DEFAULT_WHISPER, "openai/whisper-small", "openai/whisper-tiny"]
        model = choose_pretrained(_("Whisper model: a hub name or a folder"), "whisper", models)
    languages = {"": _("Detect"), "zh": "中文", "en": "English", "es": "Español"}
    language = right.selectbox(_("Language spoken"), languages, format_func=languages.__getitem__)
    if not files:
        return
    announce_download(model)
    task = Transcription(name=_("{n} recordings", n=len(files)), model=model, language=language or None)

    def start() -> None:
        task.keep(workspace(), [Upload(file.name, file.getvalue()) for file in files])
        st.session_state["transcribing"] = jobs.submit(workspace(), task).id
        empty_uploaders()

    target = (*(file.file_id for file in files), model, language)
    action_button(_("Transcribe"), start, "transcribe", target, type="primary")


def _status(job: Job) -> None:
    task = job.task
    assert isinstance(task, Transcription)
    now = jobs.latest_job(workspace(), task)
    if now is None or (now.state in jobs.ACTIVE) != (job.state in jobs.ACTIVE):
        st.rerun()
    with st.container(border=True):
        st.markdown(f"**{plain(task.title)}**")
        job_status(now, on_dismiss=lambda: task.discard(workspace()))
        if now.state not in jobs.ACTIVE:
            st.caption(_("The recordings stay in the workspace until you dismiss this."))
