"""A list of messages in which one can be opened, explained and corrected."""

from dataclasses import dataclass
from functools import cached_property, partial
from html import escape

import pandas as pd
import streamlit as st

from govtext_core.charts.highlights import highlighted, mark
from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.confusing_terms import pulling_spans
from govtext_core.i18n import _
from govtext_core.text.preparation import joined
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.widgets.actions import action_button, on_change
from pages.widgets.context import visitor
from pages.widgets.controls import fitting
from pages.widgets.explanation import explain_message, show_similar
from pages.widgets.tables import numbered, pick_message, show_message
from pages.widgets.text import plain


@dataclass(frozen=True)
class Cases:
    saved: SavedCorpus
    corpus: Corpus
    run: SavedRun | None  # the model that made the assignments, if a saved one did
    assignments: Assignments | None = None
    reason: str = decisions.CHECKED_IN_REVIEW  # for the log

    def show(self, rows: pd.DataFrame, heading: str, name: str = "messages") -> None:
        """List the messages at the index of `rows`, after its columns."""
        st.markdown(f"**{plain(heading)}** ({len(rows):,})")
        if rows.empty:
            return
        st.caption(_("Tick a message to see why it went there, and to correct its label."))
        percent = rows.columns.intersection([_("Confidence")])
        if (row := pick_message(self.corpus, rows, name, percent, heading)) is not None:
            self._open(row, f"{name}_{row}")

    def _open(self, row: int, key: str) -> None:
        message = self.corpus.messages.loc[[row]]
        if self.run and self.run.record.roles.label == self.corpus.roles.label:
            st.caption(plain(_("As the model “{model}” reads it", model=self.run.name)))
            explain_message(self.run, message, self.corpus, key)
        else:
            with st.container(border=True):
                if self.assignments and row in self.assignments.astray.index:
                    _show_pulling_words(self.assignments, row)
                else:
                    show_message(self.corpus, row)
                show_similar(self.corpus, message, key)
        self.choose_label(row, _("Correct the label to"), place=key)

    def choose_label(self, row: int, caption: str, hidden: bool = False, place: str = "") -> None:
        """Offer the classes for a row. Choosing is deciding: there is no button to confirm, and one to undo.

        `place` tells apart two lists of one page that hold the same row.
        """
        key = f"label_{self.saved.id}_{self.corpus.roles.label}_{place}_{row}"
        st.session_state[key] = None

        def chosen(label: str | None) -> str | None:
            return self.decide(row, label) if label else None

        sent_to = self.assignments.table["predicted"].get(row) if self.assignments else None
        st.selectbox(
            caption,
            sorted(self._classes, key=lambda name: name != sent_to),
            None,
            placeholder=_("Another class"),
            label_visibility="collapsed" if hidden else "visible",
            width=fitting([_("Another class"), *self._classes]) + 20,
            **on_change(key, chosen),
        )

    def decide(self, row: int, label: str) -> str:
        """Give a row this label, unless its label has changed since the page was drawn. This is an action."""
        before, desk = self.corpus.labels[row], Desk(self.saved, str(self.corpus.roles.label))
        desk.decide(row, label, visitor(), self.reason, seen=before)
        if label == before:
            return _("{message} keeps its label, {label}.", message=numbered(self.corpus, row), label=label)
        return _(
            "{message} is now {label}; it was {before}.",
            message=numbered(self.corpus, row),
            label=label,
            before=before or "—",
        )

    def offer_undo(self) -> None:
        """Offer to take back the visitor's latest decision. It is read from the log, so a reload keeps it."""
        step = decisions.last_step(self.saved, self.corpus.roles.label, visitor())
        with st.container(horizontal=True, vertical_alignment="center"):
            if step.empty:
                return
            entries, what = tuple(step["id"].tolist()), _("{n:,} messages", n=len(step))
            if len(step) == 1:
                what = f"{numbered(self.corpus, step.index[0])} → {step['label'].iloc[0]}"
            undo = partial(self._undo, entries, what)
            action_button(_("Undo"), undo, "undo", (self.saved.id, entries), icon=":material/undo:")
            when = f"{step['when'].iloc[0]:%Y-%m-%d %H:%M}"
            st.caption(plain(_("Your last decision, {when}: {what}", when=when, what=what)))

    def _undo(self, entries: tuple[int, ...], what: str) -> str:
        if decisions.undo(self.saved, entries, visitor()):
            return _("Taken back: {what}", what=what)
        return _("Already taken back: {what}", what=what)

    @cached_property
    def _classes(self) -> list[str]:
        return sorted(set(self.corpus.labels.unique()) - {""})


def _show_pulling_words(assignments: Assignments, row: int) -> None:
    """Explain a misroute that no saved model made. One that has learned the label would defend it."""
    message, sides = assignments.corpus.messages.loc[[row]], assignments.table.loc[row]
    text = highlighted(joined(message)[0], pulling_spans(assignments, row), len(message["title"].iloc[0]))
    legend = _(
        "{blue} words are typical of {predicted}, where it went; {orange} ones of {label}.",
        blue=mark(_("Blue"), 0.6),
        orange=mark(_("orange"), -0.6),
        predicted=escape(sides["predicted"]),
        label=escape(sides["label"]),
    )
    st.html(f'<div class="marked-message">{text}</div><br><small style="opacity:.75">{legend}</small>')
