"""Uploading message files, and settling the roles of their columns."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError, _
from govtext_core.tables.reading import SUFFIXES, Upload
from govtext_core.tables.roles import Roles


def uploaded(key: str, read: Callable[..., Corpus], reader: str = "") -> tuple[str, Corpus] | None:
    """The name and corpus of the files in an uploader. They are read once for each `reader`."""
    label = _("Spreadsheets of messages (xlsx, xls, CSV, TSV)")
    files = st.file_uploader(label, list(SUFFIXES), accept_multiple_files=True, key=key)
    identity = [reader, *(file.file_id for file in files)]
    if not files:
        st.session_state.pop("upload", None)
        return None
    if st.session_state.get("upload", [None])[0] != identity:
        with st.spinner(_("Reading")):
            st.session_state["upload"] = (
                identity,
                read(*(Upload(file.name, file.getvalue()) for file in files)),
            )
    return " + ".join(file.name.rpartition(".")[0] for file in files)[:80], st.session_state["upload"][1]


def choose_roles(table: pd.DataFrame, roles: Roles, key: str, only: tuple[str, ...] | None = None) -> Roles:
    names = {
        "title": _("Title"),
        "body": _("Body"),
        "label": _("Label"),
        "time": _("Time"),
        "id": _("Number"),
    }
    columns, picked = table.columns.tolist(), roles.model_dump()
    for role in only or names:
        options = columns if role == "body" else [None, *columns]
        picked[role] = st.selectbox(
            names[role],
            options,
            options.index(picked[role]),
            format_func=lambda column: "—" if column is None else column,
            key=f"{key}_{role}",
            placeholder="—",
        )
    used = [picked[role] for role in only or names if picked[role]]
    if len(set(used)) < len(used):
        raise UserError("A column can have only one role; change the other one too.")
    return Roles(**picked)
