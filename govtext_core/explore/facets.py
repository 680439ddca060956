"""The columns that tell a message's type, category, place and unit."""

from dataclasses import dataclass

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import kept_with_messages
from govtext_core.explore.overview import labels_in
from govtext_core.tables.header_words import meaning_of
from govtext_core.tables.profiles import profiles_of
from govtext_core.tables.roles import label_columns, reply_time_column
from govtext_core.text.normalising import normalise

_TYPE_WORDS = ("类型", "性质", "意图", "目的", "type", "kind", "intent", "tipo")
_MOST_TYPES = 12  # complaint, question, proposal: a column with more values holds categories
_MOST_PLACES = 300  # a column with more values holds addresses


@dataclass(frozen=True)
class Facets:
    """Each is a column's name, or None if the file has no such column."""

    type: str | None
    category: str | None
    places: tuple[str, ...]  # the widest first
    unit: str | None
    replied: str | None  # the time of the reply

    @property
    def place(self) -> str | None:
        return next(iter(self.places), None)


@kept_with_messages
def facets_of(corpus: Corpus) -> Facets:
    """Choose the columns by their names. Of several, it is the label column or else the first."""
    roles, table = corpus.roles, corpus.table
    columns = [name for name in label_columns(table, roles) if name not in roles.places]
    units = [name for name in columns if _names_units(table, name)]
    columns = [name for name in columns if name not in units]
    types = [name for name in columns if _names_types(table, name)]
    feelings = {"attitude", "rating", "department"}
    categories = [
        name
        for name in columns
        if name not in types[:1]
        and not (groups := meaning_of(name).groups) & feelings
        and (name == roles.label or groups & {"category", "label"})
    ]
    places = tuple(name for name in roles.places if table[name].nunique() <= _MOST_PLACES)
    type_, category, unit = (next(iter(names), None) for names in (types, categories, units))
    return Facets(type_, category, places, unit, reply_time_column(table, roles))


def _names_units(table: pd.DataFrame, column: str) -> bool:
    groups = meaning_of(column).groups
    if "department" in groups:
        return not groups & {"category", "side"}
    return "category" not in groups and bool(profiles_of(table[[column]])[0].names_offices)


def _names_types(table: pd.DataFrame, column: str) -> bool:
    [name] = normalise([column])
    return any(word in name for word in _TYPE_WORDS) and table[column].nunique() <= _MOST_TYPES


def values_in(corpus: Corpus, column: str | None) -> pd.Series:
    """Return each row's value in a facet's column, or "" if it has none."""
    return labels_in(corpus, column) if column else corpus.text(None)


def place_choices(corpus: Corpus, facets: Facets) -> list[str]:
    """List the values of the place columns: the widest column's first, and of each the commonest first."""
    counted = (values_in(corpus, column).value_counts().index for column in facets.places)
    return [place for place in dict.fromkeys(place for places in counted for place in places) if place]


def in_place(corpus: Corpus, place: str) -> pd.Series:
    """Mark the messages whose text or place columns name the place."""
    texts = [corpus.messages["title"], corpus.messages["body"], *map(corpus.text, corpus.roles.places)]
    return pd.concat([text.str.contains(place, case=False, regex=False) for text in texts], axis=1).any(
        axis=1
    )
