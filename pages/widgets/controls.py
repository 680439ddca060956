"""Controls whose choice outlives the page: in the address, so that a link shows it, or in the workspace."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import streamlit as st

from govtext_core.charts.axes import text_width
from govtext_core.i18n import _
from pages.widgets.context import guarded, view_choices

Option = TypeVar("Option")


def linked(name: str, options: Collection[Option], default: Option | None) -> dict[str, Any]:
    """Arguments for a control whose choice is in the address as `name`, unless it is the default."""
    key, choices = f"linked_{name}", view_choices()
    value = {str(option): option for option in options}.get(choices.get(name, ""), default)
    if value is not None:  # pinned, so that a default that moves does not take the view along
        choices[name] = str(value)
    if value == default:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != str(value):
        st.query_params[name] = str(value)
    return stored(key, value, lambda new: choices.update({name: "" if new is None else str(new)}))


def switch(
    label: str, names: dict[Option, str], name: str, default: Option | None = None, **options: Any
) -> Option:
    """A row of buttons, of which one is always down: at first the default, or else the first."""
    options |= linked(name, names, next(iter(names)) if default is None else default)
    return st.segmented_control(
        label, names, required=True, format_func=names.__getitem__, wrap=True, **options
    )


def pick(
    label: str, offered: Collection[Option], name: str, default: Option | None = None, **options: Any
) -> Option:
    """Like `switch`, as a list."""
    options |= linked(name, offered, next(iter(offered)) if default is None else default)
    width = fitting(map(options.get("format_func", str), offered))
    return st.selectbox(label, offered, width=width, **options)


def pick_or_none(
    label: str, offered: Collection[str], name: str, placeholder: str, default: str | None = None
) -> str | None:
    options = linked(name, offered, default)
    width = fitting([placeholder, *offered]) + 20  # for the button that clears it
    return st.selectbox(label, offered, None, placeholder=placeholder, width=width, **options)


def fitting(names: Iterable[str]) -> int:
    """The width of a list that shows each of these whole."""
    return round(min(max(14 * max(map(text_width, names), default=0) + 60, 130), 640))


def open_view(views: dict[str, str], default: str | None = None) -> str:
    """A row of views, of which the page draws one."""
    return switch(_("View"), views, "view", default, label_visibility="collapsed")


def stored(key: str, value: Any, save: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a control whose value lives in the workspace, and is saved as soon as it changes."""
    st.session_state[key] = value
    return {"key": key, "on_change": guarded(lambda: save(st.session_state[key]))}
