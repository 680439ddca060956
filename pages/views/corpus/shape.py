"""The Corpus page's figures: classes, lengths, times, two label columns crossed, and replies."""

import pandas as pd
import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.columns import column_chart
from govtext_core.charts.cross_table import cross_chart
from govtext_core.charts.palette import MAIN, class_colours
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.summary import class_counts
from govtext_core.explore.overview import (
    Replies,
    cross_table,
    day_bands,
    length_bands,
    lengths,
    periods,
)
from govtext_core.i18n import UserError, _
from govtext_core.reports.bulletin.headline import headline_figures
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.todays_labels import todays_labels
from pages.widgets.charts import beside_classes, clicked, scrolling, selected
from pages.widgets.controls import linked, pick
from pages.widgets.tables import listed, show_table
from pages.widgets.text import plain, section

_FEW = 20  # messages, with which a class is hard to learn and to test
_MOST_CROSSED = 120


def overview(saved: SavedCorpus) -> None:
    corpus = saved.open()
    sizes, characters = class_counts(corpus), lengths(corpus)
    _figures(corpus, sizes, characters)
    st.caption(
        _("Click a bar to narrow the other charts and the list to its messages; click beside it to go back.")
    )
    rows, picked, colours = corpus.table.index, [], class_colours(sizes.index)
    bands = {"length": (length_bands(characters), _("Length in characters"))}
    if corpus.times.notna().any():
        named, caption = periods(corpus.times)
        bands = {"time": (named, _(caption))} | bands
    place, label = st.container(), None
    if len(sizes):
        left, place = place.columns(beside_classes(sizes.index), gap="large")
        with left, scrolling(len(sizes)):
            chart = bar_chart(sizes / sizes.sum(), _("Share of the messages"), colours, ".1%")
            label = clicked(chart, f"shares_{saved.id}")
    if label in colours:
        rows, picked = rows[corpus.labels == label], [label]
    for name, (band_of, title) in bands.items():
        with place:
            chart = column_chart(band_of.loc[rows], title, colours.get(label or "", MAIN))
            if band := clicked(chart, f"{name}_{saved.id}_{picked}"):
                rows, picked = rows[band_of.loc[rows] == band], [*picked, band]
    listed(corpus, rows, "messages", " · ".join(picked))


def _figures(corpus: Corpus, sizes: pd.Series, characters: pd.Series) -> None:
    """Open as the bulletin does, and then say what matters for training."""
    figures = headline_figures(corpus)
    for column, figure in zip(st.columns(max(len(figures), 3)), figures, strict=False):
        with column.container(border=True, height="stretch", gap="xxsmall"):
            st.caption(figure.name)
            st.markdown(f"**{plain(figure.value)}**")
            st.caption(plain(figure.note))
    facts = {_("Median length in characters"): characters.median()}
    if len(sizes):
        facts |= {_("Number of classes"): len(sizes), _("Without a label"): len(corpus) - sizes.sum()}
    st.markdown(" &ensp;·&ensp; ".join(f"{name} **{value:,.0f}**" for name, value in facts.items()))
    if few := int((sizes < _FEW).sum()):
        st.info(
            _(
                "Classes with fewer than {least} messages: {n}. They are hard to learn; "
                "merge them or set them aside under “Edit classes”.",
                least=_FEW,
                n=few,
            )
        )


def crossed(saved: SavedCorpus, columns: list[str]) -> None:
    corpus = saved.open()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        down = pick(_("Down"), columns, "down")
        across = pick(_("Across"), [column for column in columns if column != down], "across")
        as_shares = st.toggle(_("Share of the row"), **linked("shares", (False, True), False))
    downs, acrosses = todays_labels(saved, down), todays_labels(saved, across)
    counts = cross_table(downs, acrosses)
    if counts.empty:
        raise UserError("No message has a label in both of these columns.")
    st.caption(_("Click a cell to read its messages."))
    if max(counts.shape) > _MOST_CROSSED:
        st.caption(_("The chart has the {n} largest classes; the table has all.", n=_MOST_CROSSED))
    with scrolling(len(counts)):
        chart = cross_chart(counts.iloc[:_MOST_CROSSED, :_MOST_CROSSED], as_shares)
        cells = selected(chart, f"cross_{saved.id}_{down}_{across}", "cell")
    for cell in [*cells][:1]:  # shift-clicking selects several
        rows = corpus.table.index[(downs == cell["down"]) & (acrosses == cell["across"])]
        listed(corpus, rows, "messages", f"{cell['down']} · {cell['across']}")
    with st.expander(_("As a table")):
        table = counts.rename_axis(index=f"{down} \\ {across}", columns=None).reset_index()
        show_table(table, "cross_table", subject=f"{down} {across}")


def reply_times(saved: SavedCorpus, columns: list[str], replied: str | None) -> None:
    corpus = saved.open()
    replies = Replies.of(corpus, replied or "")
    days = replies.days.dropna().sort_values(ascending=False)
    if days.empty:
        raise UserError("No message has a reply that is dated after it.")
    with st.container(horizontal=True, gap="medium"):
        st.metric(_("Replied to"), f"{len(days):,} / {len(corpus):,}")
        st.metric(_("Median days"), f"{days.median():.1f}")
        st.metric(_("Days for nine in ten"), f"{days.quantile(0.9):.1f}")
    st.caption(plain(_("Calendar days from {start} to {end}.", start=corpus.roles.time, end=replied)))
    if len(replies.reversed):
        st.caption(_("Replies dated before their message are left out: {n}.", n=len(replies.reversed)))
    rows, picked = days.index, []
    if columns:
        section(_("By department"))
        column = pick(_("Label column"), columns, "column")
        labels = todays_labels(saved, column)
        if label := _by_department(replies.by(labels), f"{saved.id}_{column}"):
            rows, picked = rows[labels.loc[rows] == label], [label]
    else:
        st.caption(_("With a column of departments, each department's time would be shown too."))
    bands = day_bands(days).loc[rows]
    if band := clicked(column_chart(bands, _("Days to reply")), f"days_{saved.id}_{picked}"):
        rows, picked = rows[bands == band], [*picked, band]
    listed(corpus, rows, "replies", " · ".join(picked), days.round(1).to_frame(_("Days to reply")))


def _by_department(figures: pd.DataFrame, key: str) -> str | None:
    left, right = st.columns(2, gap="large")
    with right:
        names = [_("Class"), _("Messages"), _("Replied to"), _("Median days"), _("Days for nine in ten")]
        show_table(figures.round(1).reset_index().set_axis(names, axis=1), "reply_times")
    with left, scrolling(len(figures)):
        chart = bar_chart(figures["median"].dropna(), _("Median days"), class_colours(figures.index), ".1f")
        return clicked(chart, f"replies_{key}")
