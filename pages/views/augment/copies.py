"""The copies: class balance before and after, a map, a list and the export."""

import pandas as pd
import streamlit as st

from govtext_core.augment.balance import class_balance
from govtext_core.augment.differences import differences
from govtext_core.augment.export import with_copies
from govtext_core.augment.operations import OPERATIONS
from govtext_core.charts.augmentation import balance_chart, copies_chart, marked_copy
from govtext_core.charts.palette import class_colours
from govtext_core.corpus.label_heading import label_heading
from govtext_core.i18n import _
from govtext_core.tables.limits import XLSX_ROWS
from govtext_core.text.preparation import joined
from govtext_core.workspace.tasks.lab import Copies
from govtext_core.workspace.todays_labels import as_of_today
from pages.views.augment.state import Lab, choose_copies, setting
from pages.widgets.charts import beside_classes, clicked, scrolling, selected
from pages.widgets.jobs import on_request
from pages.widgets.plan import AUGMENTATIONS
from pages.widgets.tables import download_table, listed, message_numbers, show_table
from pages.widgets.text import plain, section

_LISTED = 200
_COMPARED = 10_000  # characters


def copies(lab: Lab) -> None:
    with st.container(horizontal=True, gap="medium"):
        methods = ("tda", "eda", "aeda")
        st.segmented_control(
            _("Method"), methods, required=True, format_func=str.upper, **setting(lab.saved, "method")
        )
        choose_copies(lab.saved)
    st.caption(_(AUGMENTATIONS))
    balance = class_balance(lab.labels, lab.settings)
    before, after = balance["before"].sum(), balance["after"].sum()
    left, right = st.columns(beside_classes(balance["label"]), gap="large")
    with left:
        section(_("Class balance"))
        st.caption(
            _(
                "{before:,} training messages become {after:,}; the pale parts are the copies. "
                "Click a class to see it alone.",
                before=before,
                after=after,
            )
        )
        with scrolling(len(balance)):
            label = clicked(
                balance_chart(balance, class_colours(lab.corpus.labels.unique())),
                f"balance_{lab.saved.id}",
                "label",
            )
    with right:
        section(_("Originals and copies"))
        folder = None
        if after == before:
            st.info(
                _("The classes are level already, so no copies would be made; choose a number of copies.")
            )
        else:
            folder = on_request(
                Copies(corpus_id=lab.saved.id, settings=lab.settings), _("Make the copies"), type="primary"
            )
        inside = _map(lab, Copies.points(folder), label, folder.name) if folder else None
    if not folder:
        if label:
            listed(lab.corpus, lab.labels.index[lab.labels == label], "messages", label)
        return
    made = Copies.copies(folder)
    _export(lab, made)
    made = made.assign(label=lab.labels.loc[made["source"]].to_numpy())
    if inside is not None:
        made = made[
            made.index.isin(inside["copy"]) | made["source"].isin(inside["source"][inside["copy"] < 0])
        ]
    _list(lab, made[made["label"] == label] if label else made)


def _map(lab: Lab, points: pd.DataFrame, label: str | None, key: str) -> pd.DataFrame | None:
    """Draw the map, and return the points in the area that is selected, if one is."""
    points = points[points["label"] == label] if label else points
    if points.empty:
        st.info(_("This class gets no copies."))
        return None
    st.caption(
        _(
            "{n:,} of the copies, among originals. Like texts lie close together; "
            "drag over some to read them.",
            n=(points["copy"] >= 0).sum(),
        )
    )
    chart = copies_chart(points, class_colours(lab.corpus.labels.unique()))
    area = selected(chart, f"copy_map_{key}_{label}", "area")
    return (
        points[points["x"].between(*sorted(area["x"])) & points["y"].between(*sorted(area["y"]))]
        if area
        else None
    )


def _export(lab: Lab, made: pd.DataFrame) -> None:
    suffixes = {".xlsx": _("Export for Excel"), ".csv": _("Export as CSV")}
    if len(lab.corpus) + len(made) > XLSX_ROWS:
        del suffixes[".xlsx"]
    with st.container(horizontal=True, vertical_alignment="center"):
        for suffix, label in suffixes.items():
            download_table(
                label, lambda: with_copies(as_of_today(lab.saved), made), suffix, subject=lab.settings.method
            )
        st.caption(
            _(
                "The whole file, then the copies with their source_id and operations. "
                "Loaded again, a copy is never tested on, and is learned only if its source is."
            )
        )


def _list(lab: Lab, made: pd.DataFrame) -> None:
    if made.empty:
        return
    shares = made["operations"].str.split("+").explode().value_counts() / len(made)
    uses = [f"{code} {_(name)} {shares[code]:.0%}" for code, name in OPERATIONS.items() if code in shares]
    st.markdown(f"**{_('{n:,} copies', n=len(made))}** · {plain(' · '.join(uses))}")
    if len(made) > _LISTED:
        made = made.sample(_LISTED, random_state=0)
        st.caption(_("{n} of them, drawn at random.", n=_LISTED))
    texts, sources = joined(made), joined(lab.corpus.messages.loc[made["source"]])
    numbers = message_numbers(lab.corpus).loc[made["source"]]
    table = {
        numbers.name: numbers.array,
        label_heading(lab.corpus): made["label"],
        _("Operations"): made["operations"],
    }
    table |= {_("The copy"): texts, _("Its source"): sources}
    wide = {name: st.column_config.TextColumn(width="large") for name in list(table)[-2:]}
    event = show_table(
        pd.DataFrame(table),
        "copies",
        column_config=wide,
        on_select="rerun",
        selection_mode="single-row-required",
        subject=_("Copies"),
        height=280,
    )
    at = next((row for row in event.selection.rows if row < len(made)), 0)
    pieces = differences(sources[at][:_COMPARED], texts[at][:_COMPARED], lab.corpus.preparation.segmenter)
    st.container(border=True).html(marked_copy(pieces))
