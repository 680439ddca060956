"""Which column is the message, its title, its label, its time and its id."""

import pandas as pd
from pydantic import BaseModel


class Roles(BaseModel, frozen=True):
    body: str
    title: str | None = None
    label: str | None = None
    time: str | None = None
    id: str | None = None


def _named(table: pd.DataFrame, *words: str) -> str | None:
    return next((name for word in words for name in table.columns if word in name.lower()), None)


def guess_roles(
    table: pd.DataFrame,
    *,
    title: str | None = None,
    body: str | None = None,
    label: str | None = None,
    time: str | None = None,
) -> Roles:
    return Roles(
        body=body or _named(table, "详情", "内容", "body", "text", "review") or table.columns[-1],
        title=title or _named(table, "主题", "标题", "title"),
        label=label
        or _named(table, "承办", "部门", "标签", "分类", "情感", "label", "category", "intent", "etiqueta"),
        time=time or _named(table, "时间", "time", "date"),
    )


def label_columns(table: pd.DataFrame, roles: Roles) -> list[str]:
    return [roles.label] if roles.label else []


def reply_time_column(table: pd.DataFrame, roles: Roles) -> str | None:
    return _named(table, "答复时间")


def first_assigned_column(table: pd.DataFrame, roles: Roles) -> str | None:
    return _named(table, "首派")
