"""How well a column fits each role, by its name and by what it holds. Nought means not at all."""

import math

import pandas as pd

from govtext_core.tables.cells import as_text
from govtext_core.tables.header_words import LATER, PLACES, meaning_of
from govtext_core.tables.profiles import Profile

_LONGEST_LABEL = 100  # as Profile.length counts
# The first of these words in a department column's name gives its rank. A label has 14, and a type 10.
_DEPARTMENT_RANKS = {
    "final": 24,
    "first": 12,
    "former": 12,
    "side": 4,
    "intake": 4,
    "handling": 22,
    "closing": 20,
    "reply": 18,
}
_OFFICES_RANK = 11.5  # of a column that only its cells show to hold departments: just above a type
# Of the rows, at least this share has an id of its own. A judgement: exports have a few gaps and repeats,
# while a column of related orders' numbers is mostly empty.
_OWN_IDS = 0.8


def body_score(column: Profile) -> float:
    """A likely name counts for as much as several times the length, unless the cells belie it."""
    if column.kind == "reply" or column.groups & (LATER | {"ours"}):
        return 0
    if not column.is_words:
        return 0.01 * (column.kind == "body")
    weight = _body_name_weight(column)
    if not weight:
        return 0.001 * math.log(column.length) if column.length > 60 and not column.holds_lists else 0
    if column.reads_like_replies:
        if weight <= 6:
            return 0
        weight /= 8  # under so sure a name, these may be follow-ups that quote an answer
    if column.has_few_short_values or column.names_places or column.holds_lists:
        weight = math.sqrt(weight) / (4 if column.has_few_short_values else 8)
    elif column.repeats:
        weight /= 2 if "body" in column.groups else 4
    # A table follows the course of a case, so the message stands before what was written about it.
    if any(_body_name_weight(other) and other.is_whole_sentences for other in column.on_left):
        weight /= 2
    # Every row has a message, while staff write their remarks on some rows only.
    return max(weight * math.sqrt(column.length) * column.written_share**1.5, 0.01)


def _body_name_weight(column: Profile) -> float:
    if column.kind not in ("body", "title", "unknown"):
        return 0
    by_cells = 3 if column.is_whole_sentences else 1
    if column.kind != "body":
        return by_cells
    if "feedback" in column.groups:
        return 1.5
    # A further word, as in "status_message" or "council_message", may make it somebody else's text.
    is_plain = meaning_of(str(column.name)).familiar and "other" not in column.groups
    is_citizens = column.groups & {"person", "arrival"} or column.groups >= {"body", "request"}
    return max(by_cells, (16 if "body" in column.groups else 6) / (1 if is_plain or is_citizens else 4))


def title_score(column: Profile, body: Profile) -> float:
    if column.kind == "title":
        return 1 + column.filled + (not column.repeats)
    # Beside a named message, an unknown column of text is as likely to be an officer's note.
    if column.kind != "unknown" or body.kind != "unknown" or not column.is_words:
        return 0
    fits = 10 <= column.length <= min(body.length, 150) and not column.repeats
    return column.filled if fits and not (column.reads_like_replies or column.names_places) else 0


def label_score(column: Profile) -> float:
    """A column that is filled in a quarter of the rows has half of its rank."""
    if column.length > _LONGEST_LABEL:
        return 0
    if column.kind == "label":
        if "rating" in column.groups and column.is_tally:
            return 0
        rank = _label_rank(column) - 0.5 * ("id" in column.groups) - 0.2 * column.is_numeric
        no_classes = column.is_yes_or_no and "department" in column.groups
        # A column with one class or none still beats having no label: the user is told what is wrong with it.
        if column.distinct < 2 or no_classes or column.reads_like_messages:
            return rank / 100
        return max(rank * math.sqrt(column.filled), rank / 100)
    like_classes = column.repeats or (str(column.name).isdecimal() and column.names_offices)
    if not like_classes or column.distinct < 2 or column.is_time or column.is_tally:
        return 0
    if "topic" in column.groups and column.kind in ("title", "body"):
        return 0.01 * (column.distinct <= len(column.values) / 20 and column.length <= 20)
    is_responsible = column.kind == "unknown" and "handling" in column.groups and column.is_words
    if is_responsible or (column.kind in ("unknown", "reply") and _holds_departments(column)):
        return _OFFICES_RANK * math.sqrt(column.filled)
    if column.kind == "unknown":
        return 0.2 + 0.2 * column.is_words + 0.3 * column.names_offices + 0.1 * column.filled
    return 0


def _label_rank(column: Profile) -> float:
    groups = column.groups
    if "department" in groups and "category" not in groups:
        word = next((word for word in _DEPARTMENT_RANKS if word in groups), "")
        if word == "intake" and _holds_departments(column):
            return _OFFICES_RANK
        return _DEPARTMENT_RANKS.get(word, 16)
    if groups & {"side", "first", "former", "department"}:
        return 2
    if groups & LATER:
        return 3
    ranks = {"label": 14, "category": 10, "attitude": 8}
    return next((rank for group, rank in ranks.items() if group in groups), 2)


def _holds_departments(column: Profile) -> bool:
    is_other_office = column.groups & {"side", "first", "former"}
    return column.distinct > 2 and column.names_offices and not (column.names_places or is_other_office)


def time_score(column: Profile) -> float:
    later = column.groups & (LATER | {"deadline", "feedback", "handling", "final"})
    if column.kind not in ("time", "unknown") or later or not column.is_time:
        return 0
    if not column.groups & {"time", "arrival"}:  # of several unnamed times, the message's is the earliest
        return 1 / column.times.mean().toordinal()
    return 2 + 2 * ("arrival" in column.groups) - ("first" in column.groups) + column.filled / 2


def id_score(column: Profile, table: pd.DataFrame) -> float:
    if column.kind == "id" and not str(column.name).startswith("Unnamed"):
        score = 1 if column.groups & {"counter", "former"} else 2
    elif column.name == table.columns[0] == "1" and not column.is_words and not column.is_time:
        score = 1 if column.text.head(2).tolist() not in (["0", "1"], ["1", "2"]) else 0
    else:
        return 0
    ids = as_text(table[column.name])
    own_share = ids[ids != ""].nunique() / max(len(ids), 1)
    return score * own_share if own_share >= _OWN_IDS else 0


def place_columns(columns: list[Profile]) -> list[str]:
    """Name the columns that say where a matter is, the widest first."""
    return [column.name for column in sorted(filter(_is_place, columns), key=narrowness)]


def _is_place(column: Profile) -> bool:
    if column.kind == "unknown":
        is_place = column.names_places
    else:  # not the sender's own address, nor a kind of location, nor a district's code
        about_more = column.groups & {"contact", "person", "category", "id", "other"}
        is_place = column.kind == "other" and bool(column.groups.intersection(PLACES)) and not about_more
    return is_place and column.is_words and not column.is_nearly_constant


def narrowness(column: Profile) -> tuple[int, int]:
    """Order places by the narrowest level in the column's name, and then by how many there are."""
    levels = [level for level, group in enumerate(PLACES) if group in column.groups]
    # Without a level in the name, places that seldom repeat are addresses.
    return max(levels, default=0 if column.repeats else len(PLACES) - 1), column.distinct
