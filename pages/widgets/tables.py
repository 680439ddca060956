"""Tables and downloads. A data frame shows its cells as text, whatever they hold."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.charts.axes import text_width
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.tables.writing import table_bytes, workbook_bytes
from pages.widgets.marking import file_name, marked, notice
from pages.widgets.text import plain

_MOST_SHOWN = 1000
_MOST_NAMES = 100  # a column with more values holds texts, not names


def download(
    label: str, content: Callable[[], bytes], ending: str, subject: str = "", **options: Any
) -> None:
    """The content is made only on the click, in a thread that is told the visitor's language."""
    context = copy_context()
    options = {"on_click": "ignore", "icon": ":material/download:"} | options
    st.download_button(label, lambda: context.copy().run(content), file_name(subject) + ending, **options)


def download_table(
    label: str, table: Callable[[], pd.DataFrame], ending: str = ".xlsx", **options: Any
) -> None:
    text = notice()
    download(label, lambda: table_bytes(marked(table(), text), ending), ending, **options)


def download_sheets(label: str, sheets: Callable[[], dict[str, pd.DataFrame]], **options: Any) -> None:
    text = notice()

    def content() -> bytes:
        return workbook_bytes({name: marked(table, text) for name, table in sheets().items()})

    download(label, content, ".xlsx", **options)


def show_table(
    table: pd.DataFrame, key: str, percent: Iterable[str] = (), version: int = 0, **options: Any
) -> Any:
    """The first rows, and all of them to download. Returns what `st.dataframe` does.

    Streamlit keeps a selection by key, so other rows need another `version`.
    """
    shown = table.head(_MOST_SHOWN)
    mixed = {column: "str" for column, kind in shown.dtypes.items() if pd.api.types.is_object_dtype(kind)}
    formats = {column: st.column_config.NumberColumn(format="%.1f%%") for column in percent}
    shown = shown.astype(mixed).assign(**{column: 100 * shown[column] for column in formats})
    formats |= _layout(shown) | options.pop("column_config", {})
    widget = f"{key}_{version}" if version else key
    place = st.container(gap="xsmall")
    event = place.dataframe(
        shown, key=widget, hide_index=True, column_config=formats, placeholder="", **options
    )
    with place.container(horizontal=True, vertical_alignment="center"):
        download_table("Excel", lambda: table, key=f"{key}_download", type="tertiary")
        if len(table) > len(shown):
            st.caption(
                _("The first {shown} of {n} rows; the download has all.", shown=len(shown), n=len(table))
            )
    return event


def _layout(table: pd.DataFrame) -> dict[str, Any]:
    """Streamlit sizes a column by its first rows, and would cut a long name that comes later."""
    layout: dict[str, Any] = {}
    for name, cells in table.items():
        if cells.dtype.kind == "M":
            layout[str(name)] = st.column_config.DatetimeColumn(format="YYYY-MM-DD HH:mm")
        elif cells.dtype == "str" and len(values := cells.dropna().unique()) <= _MOST_NAMES:
            widest = max(map(text_width, (value[:80] for value in values)), default=0)
            if 8 < widest < 36:
                layout[str(name)] = st.column_config.TextColumn(width=round(13.5 * widest) + 24)
    return layout


def pick_message(corpus: Corpus, rows: pd.DataFrame, key: str, percent: Iterable[str] = ()) -> int | None:
    """`rows` beside the messages at its index. Returns the row that is ticked."""
    messages = corpus.messages.loc[rows.index, ["title", "body"]]
    names = {"title": _("Title"), "body": _("Body")} if corpus.roles.title else {"body": _("Body")}
    event = show_table(
        rows.assign(**{name: messages[column] for column, name in names.items()}),
        key,
        percent,
        version=hash(tuple(rows.index[:_MOST_SHOWN])),
        column_config={
            _("Title"): st.column_config.TextColumn(),
            _("Body"): st.column_config.TextColumn(width="large"),
        },
        on_select="rerun",
        selection_mode="single-row",
    )
    return next((int(rows.index[at]) for at in event.selection.rows if at < len(rows)), None)


def show_message(corpus: Corpus, row: int) -> None:
    if title := corpus.messages.at[row, "title"]:
        st.markdown(f"**{plain(title)}**")
    st.text(corpus.messages.at[row, "body"])


def show_messages(corpus: Corpus, rows: pd.DataFrame, key: str, percent: Iterable[str] = ()) -> int | None:
    """Like `pick_message`, and the message that is ticked is shown whole."""
    if (row := pick_message(corpus, rows, key, percent)) is not None:
        with st.container(border=True):
            show_message(corpus, row)
    return row


def listed(
    corpus: Corpus, rows: pd.Index, key: str, what: str = "", extra: pd.DataFrame | None = None
) -> None:
    """Messages under a line that counts them, with their labels and times."""
    st.markdown(f"**{plain(' · '.join(filter(None, [what, _('{n:,} messages', n=len(rows))])))}**")
    if len(rows):
        table = facts(corpus, rows)
        show_messages(corpus, table if extra is None else pd.concat([extra.loc[rows], table], axis=1), key)


def facts(corpus: Corpus, rows: pd.Index) -> pd.DataFrame:
    """The label and the time of each message, where the corpus has them."""
    table = pd.DataFrame(index=rows)
    if corpus.roles.label:
        table[_("Label")] = corpus.labels.loc[rows]
    if corpus.roles.time:
        table[_("Time")] = corpus.times.loc[rows]
    return table
