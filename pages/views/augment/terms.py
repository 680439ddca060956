"""Each class's topic terms and their synonyms, for the analyst to read and to edit."""

from functools import partial

import altair as alt
import pandas as pd
import streamlit as st

from govtext_core.augment.edits import TermList, with_synonyms, with_terms
from govtext_core.augment.topics import Topic
from govtext_core.charts.augmentation import coherence_chart
from govtext_core.charts.bars import bar_chart
from govtext_core.charts.palette import GREY, class_colours
from govtext_core.explore.search import holding
from govtext_core.i18n import _
from govtext_core.workspace.tasks.lab import TOPIC_COUNTS, Coherences
from pages.views.augment.state import Lab, setting
from pages.widgets.actions import action_button, saving
from pages.widgets.charts import clicked, show_chart
from pages.widgets.jobs import on_request
from pages.widgets.tables import listed, show_table
from pages.widgets.text import plain, section

_STRUCK_COLOUR = f"{GREY}55"


def topic_terms(lab: Lab) -> None:
    first, second, third = st.columns(3, gap="large")
    with first:
        label, rows = lab.choose_class()
    second.select_slider(_("Topics for each class"), TOPIC_COUNTS, **setting(lab.saved, "topics"))
    if (coherence := lab.learned.topics.coherence().get(label)) is not None:
        second.caption(
            _(
                "Coherence {value:.2f}: from -1 to 1, how often a topic's terms occur together.",
                value=coherence,
            )
        )
    third.slider(_("Relevance"), 0.0, 1.0, step=0.1, format="%.1f", **setting(lab.saved, "relevance"))
    third.caption(_("0 favours terms that are peculiar to a topic, 1 those that are common in it."))
    topics = lab.learned.topics.classes[label]
    left, right = st.columns([2, 3], gap="large")
    term = None
    if topics:
        with right:
            number = _choose_topic(lab, label, topics)
        with left:
            term = _term_chart(lab, label, number, topics[number])
    else:
        left.info(_("This class has too few words for a topic. You can add terms of your own."))
    with right:
        _edit_terms(lab, label, topics, term)
        if term:
            listed(lab.corpus, holding(lab.corpus, rows, term, whole_words=True), "messages", term)
        elif topics:
            listed(lab.corpus, pd.Index(topics[number].examples), "examples", _("Typical of this topic"))
    section(_("How many topics?"))
    if folder := on_request(Coherences(corpus_id=lab.saved.id), _("Compare numbers of topics")):
        st.caption(
            _("The higher the coherence, the better. A small class gets fewer topics than are asked for.")
        )
        show_chart(coherence_chart(Coherences.read(folder), label), width=640)


def _choose_topic(lab: Lab, label: str, topics: list[Topic]) -> int:
    def name(at: int) -> str:
        return plain("  ".join(term for term, _weight in topics[at].ranked(lab.settings.relevance)[:8]))

    captions = [
        _("{share:.0%} of the class, coherence {value:.2f}", share=topic.share, value=topic.coherence)
        for topic in topics
    ]
    key = f"topic_{label}_{len(topics)}"
    return st.radio(_("Topic"), range(len(topics)), format_func=name, captions=captions, key=key)


def _term_chart(lab: Lab, label: str, number: int, topic: Topic) -> str | None:
    weights = pd.Series(dict(topic.ranked(lab.settings.relevance)))
    colours = dict.fromkeys(weights.index, class_colours(lab.corpus.labels.unique())[label])
    colours |= dict.fromkeys(lab.settings.struck_terms.get(label, ()), _STRUCK_COLOUR)
    st.caption(_("Click a term to read its messages or to strike it out."))
    chart = bar_chart(weights, _("Weight"), colours, ".2f").properties(height=alt.Step(21))
    return clicked(chart, f"topic_terms_{label}_{number}")


def _edit_terms(lab: Lab, label: str, topics: list[Topic], clicked_term: str | None) -> None:
    def save(name: TermList, seen: list[str], wanted: list[str]) -> None:
        lab.saved.change_augmentation(lambda now: with_terms(now, name, lab.corpus, label, seen, wanted))

    struck, added = (
        list(lists.get(label, ())) for lists in (lab.settings.struck_terms, lab.settings.added_terms)
    )
    found = [term for topic in topics for term, _weight in topic.ranked(lab.settings.relevance)]
    left, right = st.columns(2)
    left.multiselect(
        _("Terms struck out"),
        dict.fromkeys([*found, *struck]),
        placeholder=_("Pick a term"),
        select_all=False,
        **saving(f"struck_{lab.saved.id}_{label}", struck, partial(save, "struck_terms", struck)),
    )
    right.multiselect(
        _("Terms added"),
        added,
        placeholder=_("Type a term"),
        accept_new_options=True,
        select_all=False,
        **saving(f"added_{lab.saved.id}_{label}", added, partial(save, "added_terms", added)),
    )
    if clicked_term and clicked_term not in struck:
        text = plain(_("Strike out “{term}”", term=clicked_term))
        strike = partial(save, "struck_terms", [], [clicked_term])
        target = lab.saved.id, label, clicked_term
        action_button(text, strike, "strike", target, icon=":material/strikethrough_s:")


def synonyms(lab: Lab) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        label, _rows = lab.choose_class()
    augmenter = lab.augmenter()
    found = {
        term: augmenter.synonyms(term, label) for term in lab.learned.topics.term_sets(lab.settings)[label]
    }
    if not found:
        left.info(_("This class has too few words for a topic. You can add terms of your own."))
        return

    def save(wanted: list[str]) -> None:
        lab.saved.change_augmentation(lambda now: with_synonyms(now, augmenter, term, label, wanted))

    with left:
        first_with_any = next((at for at, others in enumerate(found.values()) if others), 0)
        term = st.selectbox(_("Topic term"), found, first_with_any, key=f"term_{label}")
        st.multiselect(
            _("Its synonyms"),
            dict.fromkeys([*found[term], *lab.settings.struck_synonyms.get(term, ())]),
            placeholder=_("Type a synonym"),
            accept_new_options=True,
            select_all=False,
            **saving(f"synonyms_{lab.saved.id}_{label}_{term}", list(found[term]), save),
        )
        st.caption(
            _(
                "{n} of this class's {total} topic terms have a synonym. Only those can be replaced or "
                "inserted, so adding synonyms makes the copies more varied.",
                n=sum(map(bool, found.values())),
                total=len(found),
            )
        )
    origins = {
        "own": _("Yours"),
        "list": _("Built-in list"),
        "thesaurus": _("Thesaurus"),
        "neighbour": _("Used alike in this corpus"),
    }
    pairs = [
        (term, other, origins[origin]) for term, others in found.items() for other, origin in others.items()
    ]
    with right:
        show_table(
            pd.DataFrame(pairs, columns=[_("Topic term"), _("Synonyms"), _("Found in")]),
            "synonyms",
            subject=label,
            height=560,
        )
