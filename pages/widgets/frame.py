"""What surrounds every page: the menu, the language, and the corpus and model in use."""

import json

import streamlit as st
from streamlit import net_util

from govtext_core.i18n import LANGUAGES, UserError, _, language
from govtext_core.paths import ASSETS
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.runs import list_runs
from pages.widgets.access import account
from pages.widgets.context import CHOICES, choose, chosen, current_corpus, current_run, speak, workspace
from pages.widgets.text import corpus_name, plain, run_name


def begin() -> None:
    # An icon by name would be fetched from the internet.
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=260)
    st.session_state["framed"] = True
    speak()
    # When another site's page knocks, Streamlit would ask a public service for this machine's address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def show(sections: dict[str, list[st.Page]]) -> None:
    page = st.navigation(sections, position="top")
    st.logo(str(ASSETS / "icon.svg"))
    # Streamlit's uploader speaks only English; the style sheet puts these words in its place.
    words = {"browse": _("Choose files"), "drop": _("or drop them here")}
    variables = "".join(f"--{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>:root {{{variables}}} {(ASSETS / 'theme.css').read_text('utf-8')}</style>")
    try:
        choices, footer = st.sidebar.container(), st.sidebar.container()
        with footer:
            _selector("lang", "语言 Language", LANGUAGES, language.get())
            account()
        with choices:
            _choices()
        page.run()
    except UserError as error:
        st.error(plain(error))


def _choices() -> None:
    corpus, run = current_corpus(), current_run()
    if corpus:
        names = {saved.id: corpus_name(saved) for saved in list_corpora(workspace())}
        _selector("corpus", _("Corpus"), names, corpus.id)
        if corpus.invented:
            st.caption(_("This sample is invented, and model-labelled."))
    if run:
        _selector("run", _("Model"), {saved.id: run_name(saved) for saved in list_runs(workspace())}, run.id)
    # Pinned, so that what a colleague adds in another tab does not change this one.
    choose(
        corpus=corpus.id if corpus else None,
        run=run.id if run and corpus and run.corpus_id == corpus.id else chosen("run"),
    )
    for name in CHOICES:
        if (value := chosen(name)) and st.query_params.get(name) != value:
            st.query_params[name] = value


def _selector(name: str, label: str, names: dict[str, str], value: str) -> None:
    key = f"select_{name}"

    def changed() -> None:
        choose(**{name: st.session_state[key]})
        if name == "corpus":
            choose(run=None)

    # The browser knows an option by its text, so equal names are told apart by their ids.
    texts = list(names.values())
    shown = {
        option: text if texts.count(text) == 1 else f"{text} #{option[:4]}" for option, text in names.items()
    }
    st.session_state[key] = value
    st.selectbox(label, shown, format_func=shown.__getitem__, key=key, on_change=changed)
