"""Arguments and options that several commands take."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Files = Annotated[list[Path], Argument(metavar="FILE...", help="CSV, TSV, xlsx, xls or JSON Lines.")]
Folder = Annotated[Path, Argument(metavar="DIR", help="A saved model.")]
Out = Annotated[Path, Option(metavar="FILE", help="An .xlsx, .csv or .tsv file to write.")]
_Column = Annotated[str | None, Option(metavar="COLUMN", help="Overrides the guess.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1)]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Day = Annotated[datetime | None, Option(formats=["%Y-%m-%d"])]
Port = Annotated[int, Option(min=1, max=65535)]
_DayFirst = Annotated[bool | None, Option("--day-first/--month-first", help="For dates such as 01/02/2024.")]
Columns = dict[str, Any]  # by role
_ROLES = ("title", "body", "label", "time")


def with_columns(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --title, --body, --label, --time and --day-first, which reach it as `columns`."""

    @wraps(command)
    def run(**options: Any) -> None:
        columns = {role: options.pop(role) for role in (*_ROLES, "day_first")}
        command(columns=columns, **options)

    own = [parameter for parameter in signature(command).parameters.values() if parameter.name != "columns"]
    roles = [Parameter(role, Parameter.KEYWORD_ONLY, default=None, annotation=_Column) for role in _ROLES]
    roles.append(Parameter("day_first", Parameter.KEYWORD_ONLY, default=None, annotation=_DayFirst))
    run.__signature__ = signature(command).replace(parameters=own + roles)  # type: ignore[attr-defined]
    return run
