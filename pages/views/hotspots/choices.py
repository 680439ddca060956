"""The controls that narrow the messages, and the list of those that are chosen."""

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.facets import Facets, in_place, place_choices, values_in
from govtext_core.explore.heat import likes
from govtext_core.explore.periods import Period
from govtext_core.i18n import _
from pages.widgets.controls import linked
from pages.widgets.tables import listed
from pages.widgets.text import plain


def choose_period(corpus: Corpus) -> tuple[Period | None, pd.Index]:
    """Return the period and its rows. Until it is narrowed, messages with no time count too."""
    times = corpus.times
    whole = Period.of(times)
    if whole is None or whole.days == 1:
        return None, times.index
    ends = whole.first.date(), whole.last.date()
    first, last = st.slider(
        _("Period"), *ends, ends, format="YYYY-MM-DD", width=220, key="period", bind="query-params"
    )
    period = Period(pd.Timestamp(first), pd.Timestamp(last))
    return period, times.index if period == whole else times.index[period.holds(times)]


def choose_facets(corpus: Corpus, facets: Facets, named_places: pd.Series, rows: pd.Index) -> pd.Index:
    """Narrow the rows by place, type and category. The places are the columns', and those of the groups."""
    places = [*filter(None, dict.fromkeys([*place_choices(corpus, facets), *named_places]))]
    if places and (place := _narrow_to(_("Place"), places, "place")):
        rows = rows[in_place(corpus, place)[rows]]
    for name, column in (("type", facets.type), ("category", facets.category)):
        if column:
            values = values_in(corpus, column)
            offered = values[values != ""].value_counts().index.tolist()
            if value := _narrow_to(plain(column), offered, name):
                rows = rows[values[rows] == value]
    return rows


def _narrow_to(label: str, offered: list[str], name: str) -> str | None:
    """Draw a list that is narrower than `pick_or_none`'s, so that all the controls fit in one row."""
    return st.selectbox(label, offered, None, placeholder=_("All"), width=160, **linked(name, offered, None))


def list_messages(corpus: Corpus, rows: pd.Index, key: str, what: str) -> None:
    liked = likes(corpus, rows)
    listed(corpus, rows, key, what, None if liked is None else liked.to_frame(_("Likes")))
