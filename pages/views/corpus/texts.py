"""The Corpus page's ways into the texts: each class's terms, search, and near-duplicates."""

from collections.abc import Sequence
from datetime import date

import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.palette import class_colours
from govtext_core.corpus.label_heading import label_heading
from govtext_core.corpus.summary import class_counts
from govtext_core.explore.overview import lengths
from govtext_core.explore.repeats import repeat_groups
from govtext_core.explore.search import holding, search
from govtext_core.i18n import _
from govtext_core.text.preparation import joined
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.survey import ClassTerms, Repeats
from govtext_core.workspace.todays_labels import todays_labels
from pages.widgets.charts import clicked
from pages.widgets.controls import pick
from pages.widgets.jobs import surveyed
from pages.widgets.tables import listed, message_numbers, show_table
from pages.widgets.text import plain


def class_terms(saved: SavedCorpus) -> None:
    if (terms := surveyed(ClassTerms(corpus_id=saved.id), saved)) is None:
        return
    corpus = saved.open()
    sizes, rows, label = class_counts(corpus), corpus.table.index, ""
    left, right = st.columns([2, 3], gap="large")
    if len(sizes):
        with left:
            label = pick(_("Class"), sizes.index, "class")
        rows = rows[corpus.labels == label]
        left.caption(
            _("Terms that are common in this class and rare in the others. Click one to read its messages.")
        )
    else:
        left.caption(
            _("With no classes to compare, these are the commonest terms. Click one to read its messages.")
        )
    weights = terms[terms["label"] == label].set_index("term")["weight"]
    colours = dict.fromkeys(weights.index, class_colours(sizes.index)[label]) if label else None
    with left:
        term = clicked(bar_chart(weights, _("Weight"), colours, ".2f"), f"terms_{saved.id}_{label}")
    with right:
        if term:
            listed(corpus, holding(corpus, rows, term, whole_words=True), "messages", term)
        elif len(sizes):
            leading = terms.groupby("label")["term"].agg(lambda terms: "  ".join(terms[:12]))
            table = {_("Class"): sizes.index, _("Messages"): sizes, _("Distinctive terms"): leading}
            show_table(sizes.to_frame().assign(**table)[list(table)], "class_terms")
        else:
            listed(corpus, rows, "messages")


def finder(saved: SavedCorpus, columns: list[str]) -> None:
    corpus = saved.open()
    query = st.text_input(
        _("Words in the title or body, or a message's number"),
        key="words",
        bind="query-params",
        icon=":material/search:",
        placeholder=_('All must occur. Put "a phrase" in quotes, and - before a word that must not occur.'),
    )
    rows = corpus.table.index
    days: Sequence[date] = ()
    with st.container(horizontal=True):
        for column in columns[:4]:
            labels = todays_labels(saved, column)
            classes = labels.value_counts().index.tolist()
            chosen = st.multiselect(
                plain(column),
                classes,
                format_func=lambda name: name or f"({_('unlabelled')})",
                key=f"filter_{saved.id}_{column}",
                placeholder=_("Any"),
                select_all=False,
            )
            if chosen:
                rows = rows[labels.loc[rows].isin(chosen)]
        if corpus.times.notna().any():
            first, last = corpus.times.min().date(), corpus.times.max().date()
            days = st.date_input(_("Time"), [], first, last, key=f"days_{saved.id}", width=250)
        shortest = st.number_input(_("Fewest characters"), 0, value=None, step=10, width=140)
        longest = st.number_input(_("Most characters"), 0, value=None, step=10, width=140)
    if shortest or longest is not None:
        characters = lengths(corpus).loc[rows]
        rows = rows[characters.between(shortest or 0, float("inf") if longest is None else longest)]
    listed(corpus, search(corpus, rows, query, days), "messages", query)


def near_duplicates(saved: SavedCorpus) -> None:
    if (found := surveyed(Repeats(corpus_id=saved.id), saved)) is None:
        return
    if found.empty:
        st.success(_("No message has a near-duplicate."))
        return
    corpus = saved.open()
    groups = repeat_groups(found["group"], corpus.labels)
    with st.container(horizontal=True, gap="medium"):
        st.metric(_("Messages with a near-duplicate"), f"{len(found):,} ({len(found) / len(corpus):.1%})")
        st.metric(_("Groups"), f"{len(groups):,}")
        if saved.roles.label:
            st.metric(_("Groups whose labels conflict"), f"{groups['conflict'].sum():,}")
    st.caption(
        _(
            "Near-duplicates share at least half of their wording. A group is never divided between "
            "training and test. Pick a group to read it."
        )
    )
    conflicts = groups["conflict"].any() and st.toggle(_("Only groups whose labels conflict"))
    groups = groups[groups["conflict"]] if conflicts else groups
    table = groups[["size", "labels"] if saved.roles.label else ["size"]]
    table = table.rename(columns={"size": _("Messages"), "labels": label_heading(corpus)})
    firsts = corpus.messages.loc[groups["first"], ["title", "body"]]
    numbers = message_numbers(corpus)
    table[numbers.name] = numbers.loc[groups["first"]].array
    table[_("First message")] = [text[:120] for text in joined(firsts)]
    event = show_table(
        table,
        "near_duplicates",
        version=int(conflicts),
        on_select="rerun",
        selection_mode="single-row-required",
        height=280,
    )
    at = next((row for row in event.selection.rows if row < len(groups)), 0)
    listed(corpus, found.index[found["group"] == groups.index[at]], "group")
