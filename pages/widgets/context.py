"""What the visitor is working on. The choices are kept in the address, so they survive a refresh."""

from collections.abc import Callable
from functools import wraps
from typing import NoReturn, ParamSpec

import streamlit as st

from govtext_core.i18n import LANGUAGES, UserError, _, language, language_of
from govtext_core.workspace.corpora import SavedCorpus, list_corpora
from govtext_core.workspace.demo import demo_corpora
from govtext_core.workspace.runs import SavedRun, list_runs
from govtext_core.workspace.service import model_in_use
from pages.widgets.access import visitor as visitor
from pages.widgets.access import workspace as workspace
from pages.widgets.actions import finish_actions
from pages.widgets.text import plain

CHOICES = ("lang", "corpus", "run")
P = ParamSpec("P")


def chosen(name: str) -> str | None:
    return st.session_state.setdefault(f"chosen_{name}", st.query_params.get(name))


def choose(**choices: str | None) -> None:
    for name, value in choices.items():
        st.session_state[f"chosen_{name}"] = value


def view_choices() -> dict[str, str]:
    """Return the choices that belong to one page. On arriving at it, they are what the address says."""
    scope = st.session_state["page"], chosen("corpus")
    if st.session_state.get("view_scope") != scope:
        st.session_state.update(view_scope=scope, view_choices=st.query_params.to_dict())
    return st.session_state["view_choices"]


def speak() -> None:
    """Set the visitor's language. Streamlit runs each script and fragment in a new thread."""
    code = chosen("lang")
    language.set(code if code in LANGUAGES else language_of(st.context.locale))


def current_corpus() -> SavedCorpus | None:
    corpora = list_corpora(workspace())
    return next((saved for saved in corpora if saved.id == chosen("corpus")), corpora[0] if corpora else None)


def current_run() -> SavedRun | None:
    """Return the model that the visitor chose, or else the corpus's own."""
    return model_in_use(workspace(), current_corpus(), chosen("run"))


def runs_for(corpus: SavedCorpus | None) -> list[SavedRun]:
    """List the models that may be offered unasked: a model of the demo is for its own corpus alone."""
    others = {saved.id for saved in demo_corpora(workspace())} - {corpus.id if corpus else None}
    return [run for run in list_runs(workspace()) if run.corpus_id not in others]


def is_demo(run: SavedRun) -> bool:
    return any(saved.id == run.corpus_id for saved in demo_corpora(workspace()))


def need_corpus() -> SavedCorpus:
    lack = _("There are no messages here yet. Load your own, or open the demo on the start page.")
    return current_corpus() or point_to("data", lack, _("Load messages"))


def need_labels() -> SavedCorpus:
    saved = need_corpus()
    return saved if saved.roles.label else ask_for_labels()


def ask_for_labels() -> NoReturn:
    lack = _("This corpus has no label column. Name one, or choose another corpus.")
    point_to("data", lack, _("Load messages"))


def need_run() -> SavedRun:
    """Return the model in use, or end the page. One that was brought in has no `corpus_id`."""
    return current_run() or point_to("train", _("There is no model here yet."), _("Train"))


def point_to(page: str, situation: str, action: str) -> NoReturn:
    """End an empty page with what to do next."""
    st.info(situation)
    st.page_link(f"pages/{page}.py", label=action, icon=":material/arrow_forward:")
    st.stop()


def guarded(action: Callable[P, object]) -> Callable[P, None]:
    """Wrap what Streamlit runs outside the page, such as a callback, so that it tells mistakes alike."""

    @wraps(action)
    def run(*arguments: P.args, **named: P.kwargs) -> None:
        speak()
        try:
            action(*arguments, **named)
        except UserError as error:
            st.error(plain(error))

    return run


def fragment(every: float | None = None) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Like `st.fragment`, with what the frame does for a whole page: the language, actions and mistakes."""

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        @wraps(draw)
        def after_actions(*arguments: P.args, **named: P.kwargs) -> None:
            finish_actions()
            draw(*arguments, **named)

        return st.fragment(guarded(after_actions), run_every=every)

    return decorate
