"""Controls whose choice outlives the page: in the address, so that a link shows it, or in the workspace."""

import json
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from govtext_core.charts.axes import text_width
from govtext_core.i18n import _
from pages.widgets.context import guarded, view_choices

Option = TypeVar("Option")


def linked(name: str, options: Collection[Option], default: Option | None) -> dict[str, Any]:
    """Return the arguments for a control whose choice is in the address as `name`, unless it is usual."""
    key, choices = f"linked_{name}", view_choices()
    value = {str(option): option for option in options}.get(choices.get(name, ""), default)
    if value is not None:  # pinned, so that a default that moves does not take the view along
        choices[name] = str(value)
    _put_in_address(name, None if value == default else str(value))
    return stored(key, value, lambda new: choices.update({name: "" if new is None else str(new)}))


def linked_value(name: str, default: Option, allowed: Any = None) -> dict[str, Any]:
    """Like `linked`, for a number, a text, a tick or a list. Give the control no value of its own.

    `allowed` is a type, by default that of `default`. An address that says something else is ignored.
    """
    choices = view_choices()
    try:
        value = TypeAdapter(allowed or type(default)).validate_json(choices.get(name, ""))
    except ValidationError:
        value = default
    _put_in_address(name, None if value == default else _as_json(value))
    return stored(f"linked_{name}", value, lambda new: choices.update({name: _as_json(new)}))


def linked_several(name: str, options: Collection[str], default: Iterable[str]) -> dict[str, Any]:
    """Like `linked`, for a control that takes several of the options. Those that are gone are dropped."""
    arguments = linked_value(name, list(default), list[str])
    st.session_state[arguments["key"]] = [one for one in st.session_state[arguments["key"]] if one in options]
    return arguments


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _put_in_address(name: str, text: str | None) -> None:
    if text is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != text:
        st.query_params[name] = text


def switch(
    label: str, names: dict[Option, str], name: str, default: Option | None = None, **options: Any
) -> Option:
    """Draw a row of buttons, of which one is always down: at first the default, or else the first."""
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
    """Return the width of a list that shows each of these whole."""
    return round(min(max(14 * max(map(text_width, names), default=0) + 60, 130), 640))


def open_view(views: dict[str, str], default: str | None = None) -> str:
    """Draw a row of views, and return the one that the page should draw."""
    view = switch(_("View"), views, "view", default, label_visibility="collapsed")
    st.session_state["part_title"] = views[view]
    return view


def stored(key: str, value: Any, save: Callable[[Any], None]) -> dict[str, Any]:
    """Return the arguments for a control whose value this tab keeps. See also `actions.saving`."""
    st.session_state[key] = value
    return {"key": key, "on_change": guarded(lambda: save(st.session_state[key]))}
