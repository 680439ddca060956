"""Buttons and controls that change the workspace.

Each acts on what it was drawn for, once, and only for a visitor who may still change things. Whether the
thing still exists, and is as it was seen, is for the store to check inside its transaction.

An action is an ordinary function. It may use `st.session_state` and raise `UserError`, and a sentence that
it returns is shown as a toast. It draws nothing and needs no `st.rerun`: the page is drawn after it.
"""

import time
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from govtext_core.i18n import UserError, language
from pages.widgets.access import may_change as may_change
from pages.widgets.text import plain

Action = Callable[[], object]

_DOUBLE_CLICK_SECONDS = 0.5  # the default of Windows


@dataclass
class _Presses:
    """One tab's presses."""

    counts: Counter[Hashable] = field(default_factory=Counter)  # by button
    latest: dict[str, float] = field(default_factory=dict)  # the time, by kind of action
    untold: list[tuple[Future[object], str]] = field(default_factory=list)  # each with its spinner's words


def action_button(
    label: str,
    action: Action,
    kind: str,
    target: Hashable,
    *,
    busy: str = "",
    disabled: bool = False,
    for_viewers: bool = False,
    in_form: bool = False,
    **options: Any,
) -> None:
    """Draw a button that carries out `action`. Other options go to `st.button`.

    `target` identifies what the button acts on, as the visitor sees it: ids, rows, labels. With `kind` it
    must be unique on the page. Buttons that can take each other's place share a `kind`, such as "decide",
    so that a double click's second half does nothing to the next thing. `busy` is shown while it works.
    `for_viewers` is for an action that only has a result computed.
    """
    presses, button = _presses(), (kind, target)
    drawn_after, start = presses.counts[button], _starter(busy, for_viewers)

    def press() -> None:
        now, before = time.monotonic(), presses.latest.get(kind)
        if presses.counts[button] == drawn_after and (before is None or now - before > _DOUBLE_CLICK_SECONDS):
            presses.counts[button] += 1
            presses.latest[kind] = now
            start(action)

    # Streamlit gives a press to whichever button has its key by then, so no other drawing may share it.
    key = f"{kind}_{hash((target, drawn_after)):x}"
    draw = st.form_submit_button if in_form else st.button
    draw(label, key=key, on_click=press, disabled=disabled or not (for_viewers or may_change()), **options)


def confirmed_button(
    label: str, warning: str, confirmation: str, action: Action, kind: str, target: Hashable, **options: Any
) -> None:
    """Like `action_button`, but it first shows `warning`, and a button that says `confirmation`.

    Both are plain text, and should name the thing. Other options go to `st.popover`.
    """
    key = f"confirm_{kind}_{hash((target, _presses().counts[kind, target])):x}"  # a new key closes it
    with st.popover(label, key=key, disabled=not may_change(), **options):
        st.markdown(plain(warning))
        action_button(plain(confirmation), action, kind, target, type="primary")


def saving(key: str, value: Any, save: Callable[[Any], object]) -> dict[str, Any]:
    """Return the arguments for a control that shows `value`, and gives a new one to `save` as an action."""
    st.session_state[key] = value
    return on_change(key, save)


def on_change(key: str, action: Callable[[Any], object], busy: str = "") -> dict[str, Any]:
    """Return the arguments for a control, such as an uploader, whose new value is given to an action."""
    start = _starter(busy)

    def changed() -> None:
        value = st.session_state[key]
        start(lambda: action(value))

    return {"key": key, "on_change": changed, "disabled": not may_change()}


def act_now(action: Action, busy: str = "") -> NoReturn:
    """Carry out an action that the page itself has found to be due, and draw the page again."""
    _starter(busy)(action)
    st.rerun()


def finish_actions() -> None:
    """Wait for this tab's actions, and tell how they ended. Whatever draws the workspace calls this first."""
    untold = _presses().untold
    for ending, busy in list(untold):
        with st.spinner(busy) if busy else nullcontext():
            wait([ending])
        if isinstance(error := ending.exception(), UserError):
            st.toast(plain(error), icon=":material/error:", duration="long")
        elif error is None and isinstance(said := ending.result(), str):
            st.toast(plain(said))
        untold[:] = [entry for entry in untold if entry[0] is not ending]
        if error and not isinstance(error, UserError):
            raise error


def _presses() -> _Presses:
    return st.session_state.setdefault("presses", _Presses())


def _starter(busy: str, for_viewers: bool = False) -> Callable[[Action], None]:
    """Streamlit abandons a callback half way when the next click comes, so an action gets its own thread."""
    untold, spoken = _presses().untold, language.get()

    def carry_out(action: Action, earlier: list[Future[object]]) -> object:
        wait(earlier)
        language.set(spoken)
        if not (for_viewers or may_change()):  # the right may have gone since the button was drawn
            raise UserError("You may look, but not change anything.")
        return action()

    def start(action: Action) -> None:
        session = copy(get_script_run_ctx())
        assert session
        session.parallel_coordinator = None  # through which Streamlit would stop this thread too
        thread = ThreadPoolExecutor(1, initializer=add_script_run_ctx, initargs=(None, session))
        untold.append((thread.submit(carry_out, action, [ending for ending, _busy in untold]), busy))
        thread.shutdown(wait=False)

    return start
