"""The buttons and keys that decide one message, and the way back."""

from functools import partial

import streamlit as st

from govtext_core.i18n import _
from govtext_core.routing.dispatch import likeliest_classes
from govtext_core.workspace import decisions
from govtext_core.workspace.desk import INTENTS, LONGEST_NAME, Desk
from govtext_core.workspace.queues import QueuePosition
from govtext_core.workspace.runs import SavedRun
from pages.widgets.actions import action_button, may_change
from pages.widgets.context import visitor
from pages.widgets.text import plain

_DIGITS = 9


def position(desk: Desk) -> QueuePosition:
    """Return this tab's place in the desk's queue. Rows are numbered anew after an addition is undone."""
    place = desk.saved.id, desk.saved.revision, desk.column
    return st.session_state.setdefault(f"position_{place}", QueuePosition(place))


def decision_keys(desk: Desk, row: int, run: SavedRun | None, labelling: bool = False) -> None:
    """Draw the choices for one message. Each is tied to it, so a late key never decides the next one."""
    seen = desk.saved.id, desk.saved.revision, desk.column, row, desk.corpus.labels[row]
    key, classes, said = f"{hash(seen):x}", desk.classes(run), desk.suggestion(row, run)
    likeliest = [] if said is None else [name for name in likeliest_classes(said.iloc[0]) if name in classes]
    recommended = None if labelling else desk.recommendation(row, run)
    # While labelling, a class keeps its digit from message to message.
    fixed = labelling and (len(classes) <= _DIGITS or not likeliest)
    offered = classes[:_DIGITS] if fixed else [*dict.fromkeys(filter(None, [*likeliest, recommended]))]
    meanings = {word: _(meaning) for intent, meaning in INTENTS.items() for word in (intent, _(intent))}
    if recommended and [recommended] != likeliest[:1]:
        meanings[recommended] = _("The model is unsure, and the most similar past messages went here.")

    def decide(label: str | None, is_new: bool = False) -> None:
        reason = st.session_state.get(f"reason_{key}", "")
        desk.decide(row, label or "", visitor(), reason, run, is_new=is_new)
        position(desk).open = None

    with st.container(horizontal=True):
        for digit, name in enumerate(offered, 1):
            is_suggested = said is not None and name == said.at[row, "predicted"]
            words = _("Confirm {name}", name=name) if is_suggested else _("Forward to {name}", name=name)
            action_button(
                plain(name if labelling else words),
                partial(decide, name),
                "decide",
                (*seen, "offered", name),
                type="primary" if name == recommended else "secondary",
                shortcut=str(digit),
                help=meanings.get(name),
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox(
            _("Another class") if labelling else _("Another department"),
            classes,
            None,
            key=f"other_{key}",
            filter_mode="contains",
            placeholder=_("Type part of its name"),
            disabled=not may_change(),
        )
        st.text_input(
            _("Reason"),
            key=f"reason_{key}",
            max_chars=500,
            placeholder=_("Goes into the log"),
            disabled=not may_change(),
        )
        action_button(
            _("Use this class") if labelling else _("Forward"),
            lambda: decide(st.session_state[f"other_{key}"]),
            "decide",
            (*seen, "other"),
            shortcut="Ctrl+Enter",
            disabled=not other,
        )
        creating = _("New class") if labelling else _("New department")
        with st.popover(creating, icon=":material/add:", key=f"creating_{key}", disabled=not may_change()):
            st.text_input(_("Its full name"), key=f"new_{key}", max_chars=LONGEST_NAME)
            action_button(
                _("Create it, and put this message there"),
                lambda: decide(st.session_state[f"new_{key}"], is_new=True),
                "decide",
                (*seen, "new"),
            )


def take_back_button(desk: Desk, reopen: bool = False) -> None:
    """Show this visitor's last decision, and the way back. With `reopen`, the queue returns to it."""
    if (step := decisions.last_step(desk.saved, desk.column, visitor())).empty:
        return
    row, ids = int(step.index[0]), tuple(step["id"])

    def take_back() -> None:
        decisions.undo(desk.saved, ids, visitor())
        if reopen and len(ids) == 1:
            position(desk).open = row

    opening = desk.corpus.opening_words(row)
    told = _("Last: “{message}” went to {name}.", message=opening, name=step.at[row, "label"])
    with st.container(horizontal=True, vertical_alignment="center"):
        action_button(_("Take back"), take_back, "undo", ids, icon=":material/undo:", shortcut="U")
        st.caption(plain(told if len(ids) == 1 else _("Last: {n} messages were confirmed.", n=len(ids))))
