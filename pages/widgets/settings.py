"""A form drawn from the fields of a settings class."""

from typing import Any, get_args

import streamlit as st
from pydantic import BaseModel

from govtext_core.i18n import _
from pages.widgets.controls import linked, linked_value


def option_name(option: str) -> str:
    """Names such as cnn and cuda are the same in every language."""
    words = {
        "auto": _("Automatic"),
        "both": _("Both"),
        "fine-tuned": _("Fine-tuned"),
        "linear": _("Linear"),
        "none": _("None"),
        "parallel": _("Parallel SCBAM"),
        "random": _("Random"),
        "static": _("Static"),
    }
    return words.get(option, option.upper())


def changed_settings(defaults: BaseModel, key: str, leave_out: tuple[str, ...] = ()) -> dict[str, Any]:
    """The values that the visitor has set otherwise than `defaults`."""
    fields = {name: field for name, field in type(defaults).model_fields.items() if name not in leave_out}
    columns, changes = st.columns(3), {}
    for number, (name, field) in enumerate(fields.items()):
        default, column = getattr(defaults, name), columns[number % 3]
        label, widget = _(field.title or name), f"{key}_{name}"
        value: Any
        if isinstance(default, bool):
            value = column.checkbox(label, **linked_value(widget, default))
        elif options := get_args(field.annotation):
            value = column.selectbox(
                label, options, format_func=option_name, **linked(widget, options, default)
            )
        elif isinstance(default, str):
            value = column.text_input(label, **linked_value(widget, default))
        elif field.annotation is float:
            step = default / 10 or 0.01
            value = column.number_input(label, step=step, format="%g", **linked_value(widget, float(default)))
        else:
            value = column.number_input(label, step=1, **linked_value(widget, default))
        if value != default:
            changes[name] = value
    return changes
