"""The buttons and keys that decide one message."""

import streamlit as st

from govtext_core.i18n import UserError, _
from govtext_core.workspace import decisions
from govtext_core.workspace.desk import INTENTS, Desk
from govtext_core.workspace.runs import SavedRun
from pages.views.desk.session import Made, sitting
from pages.widgets.context import guarded, visitor
from pages.widgets.text import plain

_DIGITS = 9


def decision_keys(desk: Desk, row: int, run: SavedRun | None, labelling: bool = False) -> None:
    """Each button is tied to this row, so a key that is pressed late never decides the next message."""
    key, classes, likeliest = (
        f"{desk.saved.id}_{desk.column}_{row}",
        desk.classes(run),
        _likeliest(desk, row, run),
    )
    # While labelling, a class keeps its digit from message to message.
    fixed = labelling and (len(classes) <= _DIGITS or not likeliest)
    meanings = {word: _(meaning) for intent, meaning in INTENTS.items() for word in (intent, _(intent))}
    seen = desk.corpus.corrections.get(row)

    def decide(label: str | None) -> None:
        try:
            _decide(desk, row, label or st.session_state[f"other_{key}"] or "", seen, run, f"reason_{key}")
        except UserError as error:
            sitting(desk).error = error

    with st.container(horizontal=True):
        for digit, name in enumerate(classes[:_DIGITS] if fixed else likeliest, 1):
            is_suggested = [name] == likeliest[:1]
            words = _("Confirm {name}", name=name) if is_suggested else _("Forward to {name}", name=name)
            st.button(
                plain(name if labelling else words),
                key=f"decide_{key}_{name}",
                type="primary" if is_suggested else "secondary",
                shortcut=str(digit),
                help=meanings.get(name),
                on_click=guarded(decide),
                args=(name,),
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox(
            _("Another class, or a new one") if labelling else _("Another department, or a new one"),
            classes,
            None,
            key=f"other_{key}",
            accept_new_options=True,
            filter_mode="contains",
            placeholder=_("Choose, or type a name"),
        )
        st.text_input(_("Reason"), key=f"reason_{key}", max_chars=500, placeholder=_("Goes into the log"))
        words = _("Use this class") if labelling else _("Forward")
        st.button(
            words,
            key=f"forward_{key}",
            shortcut="Ctrl+Enter",
            disabled=not other,
            on_click=guarded(decide),
            args=(None,),
        )


def outcome(desk: Desk, reopen: bool = False) -> None:
    """This visitor's last decision, and the way back."""
    mine = sitting(desk)
    if mine.error:
        st.error(plain(mine.error))
        mine.error = None
    if not mine.made:
        return
    last, messages = mine.made[-1], desk.corpus.messages
    opening = (messages.at[last.row, "title"] or messages.at[last.row, "body"])[:30]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            _("Take back"),
            key=f"undo_{last.id}",
            icon=":material/undo:",
            shortcut="U",
            on_click=guarded(_undo),
            args=(desk, reopen),
        )
        st.caption(plain(_("Last: “{message}” went to {name}.", message=opening, name=last.label)))
    if last.colleague:
        sentence = _(
            "Someone had just chosen {name} for it. Both are in the log; yours stands.", name=last.colleague
        )
        st.warning(plain(sentence))


def _likeliest(desk: Desk, row: int, run: SavedRun | None) -> list[str]:
    if (said := desk.suggestion(row, run)) is None:
        return []
    names = said.iloc[0].reindex(["predicted", "second", "third"]).dropna()
    return names.unique().tolist()


def _decide(
    desk: Desk, row: int, label: str, seen: str | None, run: SavedRun | None, reason_key: str
) -> None:
    now = desk.saved.labelled_by(desk.column).corrections.get(row)
    made = desk.decide(row, label, visitor(), st.session_state.get(reason_key, ""), run)
    if made:
        sitting(desk).made.append(Made(made, row, label, now if now not in (seen, label) else None))
    sitting(desk).open = None


def _undo(desk: Desk, reopen: bool) -> None:
    last = sitting(desk).made.pop()
    decisions.undo(desk.saved, [last.id], visitor())
    if reopen:
        sitting(desk).open = last.row
