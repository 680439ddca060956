"""What surrounds every page: the menu, the language, and the corpus and model in use."""

import json

import streamlit as st
from streamlit import net_util

from govtext_core.faults import explain
from govtext_core.i18n import LANGUAGES, UserError, _, language
from govtext_core.paths import ASSETS
from govtext_core.workspace.corpora import SavedCorpus, list_corpora
from govtext_core.workspace.runs import SavedRun, list_runs
from govtext_core.workspace.service import services_of
from pages.widgets.access import account
from pages.widgets.actions import finish_actions
from pages.widgets.context import (
    CHOICES,
    choose,
    chosen,
    current_corpus,
    current_run,
    is_demo,
    speak,
    view_choices,
    workspace,
)
from pages.widgets.controls import stored
from pages.widgets.demo import demo_progress, resume_once
from pages.widgets.marking import notice, showing
from pages.widgets.review.scores import written_accuracy
from pages.widgets.text import InUse, corpus_name, distinct, plain


def begin() -> None:
    # An icon by name would be fetched from the internet.
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=236)
    speak()
    # When another site's page knocks, Streamlit would ask a public service for this machine's address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def show(sections: dict[str, list[st.Page]]) -> None:
    page = st.navigation(sections, position="top")
    st.session_state.update(page=page.url_path, page_title=page.title, part_title="")
    st.logo(str(ASSETS / "icon.svg"))
    _adapt_streamlit()
    try:
        finish_actions()
        choices, footer = st.sidebar.container(), st.sidebar.container()
        with footer:
            _selector("lang", "语言 Language", LANGUAGES, language.get())
            account()
        resume_once()
        corpus = current_corpus()
        if chosen("corpus") not in (None, corpus.id if corpus else None):
            st.toast(_("That corpus has been deleted."), duration="long")
            choose(run=None)
        run = current_run()
        showing(corpus.name if corpus else "", bool(corpus and corpus.invented))
        with choices:
            _choices(corpus, run)
            demo_progress(redraw=page.url_path in ("compare", "models"))
        st.session_state["in_use"] = InUse(
            corpus,
            run,
            notice() or (_("This model learned from invented messages") if run and is_demo(run) else ""),
        )
        page.run()
    except UserError as error:
        st.error(plain(error))
    except Exception as fault:  # Streamlit's own notice is in English, and speaks of its cloud
        unknown = _("This page met an unexpected fault. Nothing saved is lost; the app's window says where.")
        st.error(plain(explain(fault) or unknown))
        raise


def _adapt_streamlit() -> None:
    """Streamlit's own words are English. The style sheet and the script put these in their place."""
    words = {"browse": _("Choose files"), "drop": _("or drop them here"), "picture": _("Picture")}
    variables = "".join(f"--{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>:root {{{variables}}} {(ASSETS / 'theme.css').read_text('utf-8')}</style>")
    in_lists = json.dumps({"add": _("Add: "), "nothing": _("No results")})
    script = f"<script>{(ASSETS / 'page.js').read_text('utf-8')} adaptStreamlit({in_lists})</script>"
    hidden = "<style>.stElementContainer:has(script) { display: none; }</style>"
    st.html(script + hidden, unsafe_allow_javascript=True)


def _choices(corpus: SavedCorpus | None, run: SavedRun | None) -> None:
    corpora = {saved.id: corpus_name(saved) for saved in list_corpora(workspace())}
    if corpus:
        _selector("corpus", _("Corpus"), corpora, corpus.id)
    if runs := list_runs(workspace()):
        own = {saved.id: saved.name for saved in runs if corpus and saved.corpus_id == corpus.id}
        others = {
            saved.id: " · ".join(filter(None, [corpora.get(saved.corpus_id or ""), saved.name]))
            for saved in runs
            if saved.id not in own
        }
        _selector("run", _("Model"), own | others, run.id if run else None)
    is_own = bool(run and corpus and run.corpus_id == corpus.id)
    if run and is_own and (accuracy := written_accuracy(run)):
        st.caption(_("{accuracy} right on its test messages", accuracy=accuracy))
    # What a colleague adds in another tab must not change this one, but a promotion should.
    choose(corpus=corpus.id if corpus else None)
    if run is None or run.id != chosen("run"):
        choose(run=run.id if run and is_own and not services_of(run) else None)
    for name in CHOICES:
        if not (value := chosen(name)):
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != value:
            st.query_params[name] = value


def _selector(name: str, label: str, names: dict[str, str], value: str | None) -> None:
    def change(new: str) -> None:
        choose(**{name: new})
        if name == "corpus":
            choose(run=None)
        if name == "run":  # the page turns to the column that this model learned
            view_choices().pop("column", None)

    shown, options = distinct(names), stored(f"select_{name}", value, change)
    st.selectbox(label, shown, 0 if value else None, shown.__getitem__, placeholder=_("None"), **options)
