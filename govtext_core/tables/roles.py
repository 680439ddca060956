"""Which column is the message, its title, its label, its time and its id."""

import math
from collections.abc import Callable, Iterable, Sequence

import pandas as pd
from pydantic import BaseModel

from govtext_core.i18n import UserError
from govtext_core.tables.cells import as_text, label_key
from govtext_core.tables.header_words import LATER, meaning_of
from govtext_core.tables.profiles import Profile, profiles_of

_LONGEST_LABEL = 100  # as Profile.length counts


class Roles(BaseModel, frozen=True):
    body: str
    title: str | None = None
    label: str | None = None
    time: str | None = None
    id: str | None = None
    places: tuple[str, ...] = ()  # from the widest to the narrowest; such a column may be the label too

    @property
    def single(self) -> dict[str, str | None]:
        """The roles that take one column each."""
        return self.model_dump(exclude={"places"})


def guess_roles(
    table: pd.DataFrame,
    *,
    title: str | None = None,
    body: str | None = None,
    label: str | None = None,
    time: str | None = None,
    places: Sequence[str] | None = None,
) -> Roles:
    """Guess each role that is None. A name or a number from 1 picks its column; "" means no column."""
    wishes = {"body": body or None, "title": title, "label": label, "time": time}
    chosen = {role: find_column(table, name) for role, name in wishes.items() if name}
    for name in chosen.values():
        if list(chosen.values()).count(name) > 1:
            raise UserError("Column “{column}” was chosen for two roles; choose it for one.", column=name)
    profiles = profiles_of(table)

    def guess(role: str, score: Callable[[Profile], float]) -> None:
        if wishes.get(role) is None:
            free = (column for column in profiles if column.name not in chosen.values())
            if ranked := _ranked(free, score):
                chosen[role] = ranked[0]

    guess("body", _body_score)
    if "body" not in chosen:
        raise UserError(
            "No column looks like the text of the messages; choose one of: {columns}.", columns=_listed(table)
        )
    message = next(column for column in profiles if column.name == chosen["body"])
    guess("time", _time_score)
    guess("label", _label_score)
    guess("title", lambda column: _title_score(column, message))
    guess("id", lambda column: _id_score(column, table))
    if places is None:
        places = _place_columns([column for column in profiles if column.name not in chosen.values()])
    return Roles(**chosen, places=tuple(dict.fromkeys(find_column(table, name) for name in places if name)))


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column with this name, whatever its case and padding, or with this number from 1."""
    if name in table.columns:
        return name
    numbered = {str(number): column for number, column in enumerate(table.columns, 1)}
    columns = numbered | {label_key(str(column)): column for column in reversed(table.columns)}
    if label_key(name) not in columns:
        raise UserError(
            "There is no column “{column}”; the columns are: {columns}.", column=name, columns=_listed(table)
        )
    return columns[label_key(name)]


def label_columns(table: pd.DataFrame, roles: Roles) -> list[str]:
    """Every column that could be the label, beginning with the one that is."""
    others = _ranked((column for column in _without_role(table, roles) if column.distinct > 1), _label_score)
    return [roles.label, *others] if roles.label else others


def reply_time_column(table: pd.DataFrame, roles: Roles) -> str | None:
    def score(column: Profile) -> float:
        if column.kind not in ("time", "reply") or "deadline" in column.groups or not column.is_time:
            return 0
        return 3 * ("reply" in column.groups) + 2 * bool(column.groups & {"closing", "feedback"})

    return next(iter(_ranked(_without_role(table, roles), score)), None)


def first_assigned_column(table: pd.DataFrame, roles: Roles) -> str | None:
    """The department that a message went to first, where the label is the one that handled it."""
    if roles.label is None:
        return None
    label = meaning_of(roles.label).groups
    if "first" in label or label & {"category", "attitude", "rating"}:
        return None

    def score(column: Profile) -> float:
        named = column.kind == "label" and column.groups >= {"department", "first"}
        return column.filled / (1 + ("id" in column.groups)) if named else 0

    return next(iter(_ranked(_without_role(table, roles), score)), None)


def _listed(table: pd.DataFrame) -> str:
    return ", ".join(map(str, table.columns))


def _without_role(table: pd.DataFrame, roles: Roles) -> list[Profile]:
    taken = set(roles.single.values())
    return profiles_of(table[[name for name in table.columns if name not in taken]])


def _ranked(columns: Iterable[Profile], score: Callable[[Profile], float]) -> list[str]:
    """The columns that score at all, best first, and from the left where they tie."""
    scores = {column.name: score(column) for column in columns}
    return sorted((name for name in scores if scores[name] > 0), key=lambda name: -scores[name])


def _place_columns(columns: list[Profile]) -> list[str]:
    """The columns that are named after a place, the widest first: a narrower one has more values."""
    named = [column for column in columns if "place" in column.groups and column.kind == "other"]
    places = [column for column in named if column.is_words and column.distinct > 1]
    return [column.name for column in sorted(places, key=lambda column: column.distinct)]


def _body_score(column: Profile) -> float:
    """A likely name counts for as much as several times the length."""
    if column.kind == "reply" or column.groups & (LATER | {"ours"}):
        return 0
    named = column.kind == "body"
    if not column.is_words:
        return 0.01 * named
    if (
        not (named and column.groups & {"body"} and "feedback" not in column.groups)
        and column.reads_like_replies
    ):
        return 0
    if named:
        weight = 1.5 if "feedback" in column.groups else 16 if "body" in column.groups else 6
    elif column.kind in ("title", "unknown"):
        weight = 1
    else:
        return 0.001 * math.log(column.length) if column.length > 60 else 0
    return weight * math.sqrt(column.length) * column.filled * (0.5 if column.repeats else 1)


def _title_score(column: Profile, body: Profile) -> float:
    if column.kind == "title":
        return 1 + column.filled + (not column.repeats)
    # Beside a named message, an unknown column of text is as likely to be an officer's note.
    if column.kind != "unknown" or body.kind != "unknown" or not column.is_words:
        return 0
    fits = 10 <= column.length <= min(body.length, 150) and not column.repeats
    return column.filled if fits and not column.reads_like_replies else 0


def _label_score(column: Profile) -> float:
    if column.length > _LONGEST_LABEL:
        return 0
    if column.kind == "label":
        rank = _label_rank(column.groups) - 0.5 * ("id" in column.groups) - 0.2 * column.is_numeric
        if "rating" in column.groups and column.is_tally:
            return 0
        # A column with one class or none still beats having no label: the user is told what is wrong with it.
        return rank + column.filled if column.distinct > 1 and column.filled > 0.05 else rank / 100
    like_classes = column.repeats or (str(column.name).isdecimal() and column.names_offices)
    if not like_classes or column.distinct < 2 or column.is_time or column.is_tally:
        return 0
    if "topic" in column.groups and column.kind in ("title", "body"):
        return 0.01 * (column.distinct <= len(column.values) / 20 and column.length <= 20)
    if column.kind == "unknown":
        return 0.2 + 0.2 * column.is_words + 0.3 * column.names_offices + 0.1 * column.filled
    return 0


def _label_rank(groups: frozenset[str]) -> int:
    if "department" in groups and "category" not in groups:
        ranks = {"final": 24, "first": 12, "side": 4, "handling": 22, "closing": 20, "reply": 18}
        return next((rank for group, rank in ranks.items() if group in groups), 16)
    if groups & (LATER | {"side", "department"}):
        return 2
    ranks = {"label": 14, "category": 10, "attitude": 8}
    return next((rank for group, rank in ranks.items() if group in groups), 2)


def _time_score(column: Profile) -> float:
    later = column.groups & (LATER | {"deadline", "feedback", "handling", "final"})
    if column.kind not in ("time", "unknown") or later or not column.is_time:
        return 0
    if not column.groups & {"time", "arrival"}:  # of several unnamed times, the message's is the earliest
        return 1 / column.times.mean().toordinal()
    return 2 + 2 * ("arrival" in column.groups) - ("first" in column.groups) + column.filled / 2


def _id_score(column: Profile, table: pd.DataFrame) -> float:
    if column.kind == "id" and not str(column.name).startswith("Unnamed"):
        score = 1 if "counter" in column.groups else 2
    elif column.name == table.columns[0] == "1" and not column.is_words and not column.is_time:
        score = 1 if column.text.head(2).tolist() not in (["0", "1"], ["1", "2"]) else 0
    else:
        return 0
    ids = as_text(table[column.name])
    return score if ids.is_unique and (ids != "").all() else 0
