"""Uploading message files, and settling the roles of their columns."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError, _, language
from govtext_core.tables.doubts import ambiguous_date, role_doubts, sheets_left_out
from govtext_core.tables.reading import SUFFIXES, Upload
from govtext_core.tables.roles import Roles, UnknownBody, widest_first
from pages.widgets.access import may_change
from pages.widgets.tables import show_table
from pages.widgets.text import plain


def uploader_key(name: str) -> str:
    """Return a key for an uploader that `empty_uploaders` empties."""
    return f"{name}_{st.session_state.get('uploads', 0)}"


def empty_uploaders() -> None:
    """Give the uploaders new keys, which empties them, so that a file is taken once."""
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1


def upload_identity() -> list[str] | None:
    """Return what tells the files that `uploaded` has read from any others, or None if there are none."""
    return st.session_state.get("upload", [None])[0]


def uploaded(key: str, read: Callable[..., Corpus], reader: str = "") -> tuple[str, Corpus] | None:
    """Draw an uploader, and return the name and corpus of its files. They are read once for each `reader`.

    If `read` cannot tell which column holds the messages, the visitor is asked, and it is given `body`.
    """
    state = st.session_state
    label = _("Spreadsheets of messages (xlsx, xls, ods, CSV, TSV, JSON)")
    refusals = state.setdefault("refused_uploads", 0)
    files = st.file_uploader(label, list(SUFFIXES), accept_multiple_files=True, key=f"{key}_{refusals}")
    if not files:
        state.pop("upload", None)
        state.pop("unknown_body", None)
        if error := state.pop("upload_error", None):
            st.error(plain(error))
        return None
    # A file that is chosen instead of answering the question replaces the ones that raised it.
    asked_about = state.get("unknown_body", [None])[0]
    questioned = state.setdefault("questioned_files", set())
    files = (
        [file for file in files if file.file_id not in questioned]
        or [file for file in files if file.file_id in (asked_about or ())]
        or files
    )
    identity, named = [reader, *(file.file_id for file in files)], {}
    if asked_about == identity:
        if (body := _ask_for_body(state["unknown_body"][1], f"{key}_{hash(tuple(identity))}")) is None:
            return None
        named = {"body": body}
    if upload_identity() != (source := [*identity, *named.values()]):
        try:
            with st.spinner(_("Reading")):
                state["upload"] = (
                    source,
                    read(*(Upload(file.name, file.getvalue()) for file in files), **named),
                )
        except UnknownBody as question:
            state["unknown_body"] = identity, question
            questioned.update(identity)
            st.rerun()
        except UserError as error:
            # A new key empties the uploader, or the next file would be read together with this one.
            state.update(refused_uploads=refusals + 1, upload_error=error)
            st.rerun()
    return " + ".join(file.name.rpartition(".")[0] for file in files)[:80], state["upload"][1]


def _ask_for_body(question: UnknownBody, key: str) -> str | None:
    st.warning(plain(question))
    show_table(question.table.head(5), "unknown_body")
    label = _("Which column holds the messages?")
    return st.selectbox(label, question.table.columns.tolist(), None, key=key, placeholder="—", width=320)


def say_sheets_left_out(table: pd.DataFrame) -> None:
    if sentence := sheets_left_out(table):
        st.caption(plain(sentence))


def choose_roles(table: pd.DataFrame, roles: Roles, key: str, only: tuple[str, ...] | None = None) -> Roles:
    """Draw a choice for each role, and return the roles as chosen.

    With `only`, the roles are of a file that is not kept, so a viewer may choose too.
    """
    names = {
        "title": _("Title"),
        "body": _("Body"),
        "label": _("Label column"),
        "time": _("Time"),
        "id": _("Number"),
    }
    columns, picked = table.columns.tolist(), roles.model_dump()
    source = key, len(table), upload_identity()
    doubts = _role_doubts(source, language.get(), table, roles)
    is_locked = not (only or may_change())
    for role in only or names:
        options = columns if role == "body" else [None, *columns]
        with st.container(gap="xxsmall"):
            picked[role] = st.selectbox(
                names[role],
                options,
                options.index(picked[role]),
                format_func=lambda column: "—" if column is None else column,
                key=f"{key}_{role}",
                placeholder="—",
                disabled=is_locked,
            )
            if role in doubts:
                st.markdown(f":small[:orange[{plain(doubts[role])}]]")
            if role == "time" and (date := _ambiguous_date(source, table, roles)):
                picked["day_first"] = _ask_day_first(date, roles, key=f"{key}_order", disabled=is_locked)
    if not only:
        picked["places"] = _choose_places(table, roles.places, key=f"{key}_places", disabled=is_locked)
    used = [picked[role] for role in only or names if picked[role]]
    if len(set(used)) < len(used):
        raise UserError("A column can have only one role; change the other one too.")
    return Roles(**picked)


def _choose_places(table: pd.DataFrame, places: tuple[str, ...], **options: Any) -> tuple[str, ...]:
    chosen = st.multiselect(
        _("Places, widest first"),
        table.columns.tolist(),
        [name for name in places if name in table],
        placeholder="—",
        help=_("Columns that say where the matter is: district, street, village, address."),
        wrap=True,
        **options,
    )
    return places if tuple(chosen) == places else widest_first(table, chosen)


# In these two, `source` stands for the table and its roles, which would take too long to hash.
@st.cache_data(max_entries=20, show_spinner=False)
def _role_doubts(source: object, spoken: str, _table: pd.DataFrame, _roles: Roles) -> dict[str, str]:
    return role_doubts(_table, _roles)


@st.cache_data(max_entries=20, show_spinner=False)
def _ambiguous_date(source: object, _table: pd.DataFrame, _roles: Roles) -> str | None:
    return ambiguous_date(_table, _roles)


def _ask_day_first(date: str, roles: Roles, **options: Any) -> bool | None:
    question = plain(_("Which comes first in {date}?", date=date))
    orders = {True: _("The day"), False: _("The month")}
    is_open = roles.day_first is None
    return st.radio(
        f":orange[{question}]" if is_open else question,
        orders,
        None if roles.day_first is None else list(orders).index(roles.day_first),
        orders.__getitem__,
        horizontal=True,
        **options,
    )
