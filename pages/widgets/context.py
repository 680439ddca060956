"""What the visitor is working on. The choices are kept in the address, so they survive a refresh."""

import getpass
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import NoReturn, ParamSpec

import streamlit as st

from govtext_core.i18n import LANGUAGES, UserError, _, language, language_of
from govtext_core.workspace.corpora import SavedCorpus, list_corpora
from govtext_core.workspace.runs import SavedRun, list_runs
from govtext_core.workspace.service import in_service
from govtext_core.workspace.store import Workspace, default_folder
from pages.widgets.text import plain

CHOICES = ("lang", "corpus", "run")
P = ParamSpec("P")


def workspace() -> Workspace:
    return _workspace(default_folder())


@st.cache_resource(show_spinner=False)
def _workspace(folder: Path) -> Workspace:
    opened = Workspace(folder)
    opened.sweep()
    return opened


def visitor() -> str:
    """Nobody signs in, so decisions go under the system's user name."""
    return getpass.getuser()


def chosen(name: str) -> str | None:
    return st.session_state.setdefault(f"chosen_{name}", st.query_params.get(name))


def choose(**choices: str | None) -> None:
    for name, value in choices.items():
        st.session_state[f"chosen_{name}"] = value


def speak() -> None:
    """Streamlit runs each script and fragment in a new thread, which has yet to learn the language."""
    code = chosen("lang")
    language.set(code if code in LANGUAGES else language_of(st.context.locale))


def current_corpus() -> SavedCorpus | None:
    corpora = list_corpora(workspace())
    return next((saved for saved in corpora if saved.id == chosen("corpus")), corpora[0] if corpora else None)


def current_run() -> SavedRun | None:
    """Any model can route any corpus. With none chosen, it is the one in service, or else the newest."""
    runs, corpus = list_runs(workspace()), current_corpus()
    candidates = [run for run in runs if run.id == chosen("run")]
    if not candidates and corpus and (serving := in_service(corpus, corpus.roles.label)):
        return serving
    candidates += [run for run in runs if corpus and run.corpus_id == corpus.id]
    return next(iter(candidates + runs), None)


def need_corpus() -> SavedCorpus:
    return current_corpus() or point_to("data", _("There are no messages here yet."), _("Load messages"))


def need_labels() -> SavedCorpus:
    saved = need_corpus()
    if saved.roles.label is None:
        point_to(
            "data",
            _("This corpus has no label column. Name one, or choose another corpus."),
            _("Load messages"),
        )
    return saved


def need_run() -> SavedRun:
    """A run, or a model that was brought in: `corpus_id` is None for those."""
    return current_run() or point_to("train", _("There is no model here yet."), _("Train"))


def point_to(page: str, situation: str, action: str) -> NoReturn:
    """End an empty page with what to do next."""
    st.info(situation)
    st.page_link(f"pages/{page}.py", label=action, icon=":material/arrow_forward:")
    st.stop()


def fragment(every: float | None = None) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """`st.fragment`, in the visitor's language and with a user's mistakes told as on a whole page."""

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        @wraps(draw)
        def drawn(*arguments: P.args, **named: P.kwargs) -> None:
            speak()
            try:
                draw(*arguments, **named)
            except UserError as error:
                st.error(plain(error))

        return st.fragment(drawn, run_every=every)

    return decorate
