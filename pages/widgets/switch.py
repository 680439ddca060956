"""A row of buttons, of which one is always down."""

from typing import Any, TypeVar

import streamlit as st

Option = TypeVar("Option")


def switch(label: str, names: dict[Option, str], **options: Any) -> Option:
    """The first is the default, unless `options` names another."""
    options.setdefault("default", next(iter(names)))
    return st.segmented_control(label, names, required=True, format_func=names.__getitem__, **options)
