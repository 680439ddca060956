"""Which column is the message, its title, its label, its time and its id."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import pandas as pd
from pydantic import BaseModel

from govtext_core.i18n import UserError
from govtext_core.tables.cells import label_key
from govtext_core.tables.header_words import meaning_of
from govtext_core.tables.profiles import Profile, profiles_of
from govtext_core.tables.role_scores import (
    body_score,
    id_score,
    label_score,
    narrowness,
    place_columns,
    time_score,
    title_score,
)

# A column with this share of the guess's score is about as plausible. Set on invented files of each kind.
_RIVALS = {"body": (body_score, 0.5), "label": (label_score, 0.7)}


class Roles(BaseModel, frozen=True):
    body: str
    title: str | None = None
    label: str | None = None
    time: str | None = None
    id: str | None = None
    places: tuple[str, ...] = ()  # from the widest to the narrowest; such a column may be the label too
    day_first: bool | None = None  # how to read 01/02/2020, where its column does not settle that

    @property
    def single(self) -> dict[str, str | None]:
        """The roles that take one column each."""
        return self.model_dump(exclude={"places", "day_first"})


class UnknownBody(UserError):
    """The user has to say which of the `table`'s columns holds the messages."""

    def __init__(self, sentence: str, table: pd.DataFrame, /, **values: object) -> None:
        super().__init__(sentence, **values)
        self.table = table


def guess_roles(
    table: pd.DataFrame,
    *,
    title: str | None = None,
    body: str | None = None,
    label: str | None = None,
    time: str | None = None,
    places: Sequence[str] | None = None,
    day_first: bool | None = None,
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

    guess("body", body_score)
    if "body" not in chosen:
        raise UnknownBody(
            "No column looks like the text of the messages; choose one of: {columns}.",
            table,
            columns=_listed(table),
        )
    message = next(column for column in profiles if column.name == chosen["body"])
    if not body:
        _check_body(message, [column for column in profiles if column.name not in chosen.values()], table)
    guess("time", time_score)
    guess("label", label_score)
    guess("title", partial(title_score, body=message))
    guess("id", partial(id_score, table=table))
    if places is None:
        places = place_columns([column for column in profiles if column.name not in chosen.values()])
    named = tuple(dict.fromkeys(find_column(table, name) for name in places if name))
    return Roles(**chosen, places=named, day_first=day_first)


def _check_body(body: Profile, others: list[Profile], table: pd.DataFrame) -> None:
    """Stop where names and cells contradict each other, as under a header that is out of order."""
    for other in others if body.has_few_short_values else ():
        if other.kind != "reply" and "ours" not in other.groups and other.reads_like_messages:
            raise UnknownBody(
                "Column “{column}” has only {n} short values, and “{other}” reads like messages; check that "
                "each name stands above its own column, or choose the body yourself.",
                table,
                column=body.name,
                n=body.distinct,
                other=other.name,
            )


def likeliest_body(table: pd.DataFrame) -> Profile | None:
    """Return the column that most looks like messages, if any does at all."""
    return max(filter(body_score, profiles_of(table)), key=body_score, default=None)


def rival_columns(table: pd.DataFrame, roles: Roles) -> dict[str, str]:
    """For the body and the label: another column that fits the role about as well as the guess.

    A role has no rival once the user has given it to a column other than the guess.
    """
    profiles, rivals = {column.name: column for column in profiles_of(table)}, {}
    free = [column for name, column in profiles.items() if name not in roles.single.values()]
    for role, (score, share) in _RIVALS.items():
        if (ours := profiles.get(roles.single[role] or "")) is None:
            continue
        others = _ranked((column for column in free if not _say_the_same(column, ours)), score)
        if others and share * score(ours) <= score(profiles[others[0]]) <= score(ours):
            rivals[role] = others[0]
    return rivals


def _say_the_same(one: Profile, other: Profile) -> bool:
    """Whether the choice makes no difference, as between a department's code and its name."""
    pairs = len(set(zip(one.text, other.text, strict=True)))
    return one.text.equals(other.text) or (
        one.repeats and pairs == one.text.nunique() == other.text.nunique()
    )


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


def widest_first(table: pd.DataFrame, places: Sequence[str]) -> tuple[str, ...]:
    """Put place columns in the order that `Roles.places` needs."""
    return tuple(column.name for column in sorted(profiles_of(table[list(places)]), key=narrowness))


def label_columns(table: pd.DataFrame, roles: Roles) -> list[str]:
    """Every column that could be the label, beginning with the one that is."""
    others = _ranked((column for column in _without_role(table, roles) if column.distinct > 1), label_score)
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
    if label & {"first", "former", "category", "attitude", "rating"}:
        return None

    def score(column: Profile) -> float:
        named = (
            column.kind == "label" and "department" in column.groups and column.groups & {"first", "former"}
        )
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
