"""What a file leaves open, as sentences for the page and the command line."""

import pandas as pd

from govtext_core.i18n import _
from govtext_core.tables.cells import as_times
from govtext_core.tables.profiles import profiles_of
from govtext_core.tables.roles import Roles, reply_time_column, rival_columns
from govtext_core.tables.times import AmbiguousDate


def sheets_left_out(table: pd.DataFrame) -> str:
    """Name the sheets that were not read, or return "" if all were."""
    names = ", ".join(table.attrs.get("sheets_left_out", ()))
    return _("These sheets add no messages and were left out: {names}", names=names) if names else ""


def role_doubts(table: pd.DataFrame, roles: Roles) -> dict[str, str]:
    """Return a question for each role whose column may be the wrong one."""
    rivals, doubts = rival_columns(table, roles), {}
    columns = {column.name: column for column in profiles_of(table)}
    body = columns.pop(roles.body)
    prose = (
        name for name, column in columns.items() if body.has_few_short_values and column.reads_like_messages
    )
    if other := rivals.get("body") or next(prose, None):
        doubts["body"] = _("Are the messages in “{one}” or in “{other}”?", one=roles.body, other=other)
    elif body.has_few_short_values:
        doubts["body"] = _(
            "“{column}” has only {n} short values. Are these the messages?",
            column=roles.body,
            n=body.distinct,
        )
    elif body.reads_like_replies:
        doubts["body"] = _(
            "“{column}” reads like an office's replies. Are these the messages?", column=roles.body
        )
    if other := rivals.get("label"):
        doubts["label"] = _("Should a model learn “{one}” or “{other}”?", one=roles.label, other=other)
    return doubts


def ambiguous_date(table: pd.DataFrame, roles: Roles) -> str | None:
    """Return a date of a message or a reply that only `Roles.day_first` can settle, if there is one."""
    try:
        for column in filter(None, [roles.time, roles.time and reply_time_column(table, roles)]):
            as_times(table[column])
    except AmbiguousDate as error:
        return str(error.values["value"])
    return None
