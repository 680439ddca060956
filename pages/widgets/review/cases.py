"""A list of messages in which one can be opened, explained and corrected."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError, _
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.widgets.context import guarded, speak, visitor
from pages.widgets.controls import fitting
from pages.widgets.explanation import explain_message, show_similar
from pages.widgets.tables import pick_message, show_message
from pages.widgets.text import plain


@dataclass(frozen=True)
class Cases:
    saved: SavedCorpus
    corpus: Corpus
    run: SavedRun | None  # the model that explains

    def show(self, rows: pd.DataFrame, heading: str, name: str = "messages") -> None:
        """The messages at the index of `rows`, after its columns."""
        st.markdown(f"**{plain(heading)}** ({len(rows):,})")
        if rows.empty:
            return
        st.caption(_("Tick a message to see why it went there, and to correct its label."))
        if (
            row := pick_message(self.corpus, rows, name, rows.columns.intersection([_("Confidence")]))
        ) is not None:
            self._open(row, f"{name}_{row}")

    def _open(self, row: int, key: str) -> None:
        message = self.corpus.messages.loc[[row]]
        if self.run and self.run.record.roles.label == self.corpus.roles.label:
            st.caption(plain(_("As the model “{model}” reads it", model=self.run.name)))
            explain_message(self.run.router, message, self.corpus, key)
        else:
            with st.container(border=True):
                show_message(self.corpus, row)
                show_similar(self.corpus, message, key)
        self.choose_label(row, _("Correct the label to"))

    def choose_label(self, row: int, caption: str, hidden: bool = False) -> None:
        """Choosing is deciding: there is no button to confirm, and one to undo."""
        key = f"label_{self.saved.id}_{row}"

        def chosen() -> None:
            if label := st.session_state[key]:
                st.session_state[key] = None
                self.decide(row, label)
                if not hidden and self._made:  # the line beside Undo may have scrolled away
                    st.toast(plain(self._made[-1][1]))

        st.selectbox(
            caption,
            self._classes,
            None,
            key=key,
            on_change=chosen,
            placeholder=_("Another class"),
            label_visibility="collapsed" if hidden else "visible",
            width=fitting([_("Another class"), *self._classes]) + 20,
        )

    def decide(self, row: int, label: str) -> None:
        speak()  # a callback runs before the page does
        before, desk = self.corpus.labels[row], Desk(self.saved, str(self.corpus.roles.label))
        try:
            entry = desk.decide(row, label, visitor(), _("Label checked in review"))
        except UserError as error:
            st.toast(plain(error))
            return
        told = _("Row {row} keeps its label, {label}.", row=row + 1, label=label)
        if label != before:
            told = _(
                "Row {row} is now {label}; it was {before}.", row=row + 1, label=label, before=before or "—"
            )
        self._made.append((entry, told))

    def offer_undo(self) -> None:
        """This visit's decisions can be taken back, the latest first."""
        with st.container(horizontal=True, vertical_alignment="center"):
            if self._made:
                st.button(_("Undo"), icon=":material/undo:", on_click=guarded(self._undo))
                st.markdown(plain(self._made[-1][1]))

    def _undo(self) -> None:
        if self._made:
            decisions.undo(self.saved, [self._made.pop()[0]], visitor())

    @cached_property
    def _classes(self) -> list[str]:
        return sorted(set(self.corpus.labels.unique()) - {""})

    @property
    def _made(self) -> list[tuple[int, str]]:
        return st.session_state.setdefault(f"checked_{self.saved.id}", [])
