"""Tables and downloads. A data frame shows its cells as text, whatever they hold."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from datetime import datetime
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.charts.axes import text_width
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.label_heading import label_heading
from govtext_core.i18n import _
from govtext_core.tables.cells import as_text
from govtext_core.tables.writing import table_bytes, workbook_bytes
from pages.widgets.marking import file_name, marked, notice
from pages.widgets.text import plain

_MOST_SHOWN = 1000
_MOST_NAMES = 100  # a column with more values holds texts, not names


def download(
    label: str, content: Callable[[], bytes], ending: str, subject: str = "", **options: Any
) -> None:
    """Draw a download button. The content is made only on the click, in the visitor's language."""
    context = copy_context()
    options = {"on_click": "ignore", "icon": ":material/download:"} | options
    name = f"{file_name(subject)}_{datetime.now():%Y%m%d-%H%M}{ending}"
    st.download_button(label, lambda: context.copy().run(content), name, **options)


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
    table: pd.DataFrame,
    key: str,
    percent: Iterable[str] = (),
    version: int = 0,
    subject: str = "",
    **options: Any,
) -> Any:
    """Show the first rows, with all of them to download, and return what `st.dataframe` does.

    Streamlit keeps a selection by key, so other rows need another `version`. `subject` tells the
    download apart from others under the same heading.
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
        download_table("Excel", lambda: table, subject=subject, key=f"{key}_download", type="tertiary")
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


def message_numbers(corpus: Corpus) -> pd.Series:
    """Return each message's own number under its column's name, or else its place in the file."""
    if corpus.roles.id:
        return corpus.text(corpus.roles.id).rename(corpus.roles.id)
    return pd.Series(corpus.table.index + 1, corpus.table.index, name=_("Row"))


def with_numbers(corpus: Corpus, table: pd.DataFrame) -> pd.DataFrame:
    """Put the messages' numbers first, in a table whose index holds rows of the corpus."""
    numbers = message_numbers(corpus).loc[table.index]
    table = table.drop(columns=numbers.name, errors="ignore")
    table.insert(0, str(numbers.name), numbers.array)
    return table


def numbered(corpus: Corpus, row: int) -> str:
    """Name one message by its number."""
    own = as_text(corpus.table.loc[[row], corpus.roles.id]).iloc[0] if corpus.roles.id else ""
    return f"{corpus.roles.id} {own}" if own else _("Row {row}", row=row + 1)


def pick_message(
    corpus: Corpus, rows: pd.DataFrame, key: str, percent: Iterable[str] = (), subject: str = ""
) -> int | None:
    """Show `rows` between the numbers and the texts of the messages at its index. Return the ticked row."""
    messages = corpus.messages.loc[rows.index, ["title", "body"]]
    names = {"title": _("Title"), "body": _("Body")} if corpus.roles.title else {"body": _("Body")}
    event = show_table(
        with_numbers(corpus, rows).assign(**{name: messages[column] for column, name in names.items()}),
        key,
        percent,
        version=hash(tuple(rows.index[:_MOST_SHOWN])),
        subject=subject or _("Message"),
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
    st.caption(plain(numbered(corpus, row)))


def show_messages(
    corpus: Corpus, rows: pd.DataFrame, key: str, percent: Iterable[str] = (), subject: str = ""
) -> int | None:
    """Like `pick_message`, and the message that is ticked is shown whole."""
    if (row := pick_message(corpus, rows, key, percent, subject)) is not None:
        with st.container(border=True):
            show_message(corpus, row)
    return row


def listed(
    corpus: Corpus, rows: pd.Index, key: str, what: str = "", extra: pd.DataFrame | None = None
) -> None:
    """Show messages under a line that counts them, with their labels and times."""
    st.markdown(f"**{plain(' · '.join(filter(None, [what, _('{n:,} messages', n=len(rows))])))}**")
    if len(rows):
        table = facts(corpus, rows)
        table = table if extra is None else pd.concat([extra.loc[rows], table], axis=1)
        show_messages(corpus, table, key, subject=what)


def facts(corpus: Corpus, rows: pd.Index) -> pd.DataFrame:
    """Return the label and the time of each message, where the corpus has them."""
    table = pd.DataFrame(index=rows)
    if corpus.roles.label:
        table[label_heading(corpus)] = corpus.labels.loc[rows]
    if corpus.roles.time:
        table[_("Time")] = corpus.times.loc[rows]
    return table
