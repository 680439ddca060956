"""Who the visitor is, and the workspace as they may use it."""

import getpass
import os
from pathlib import Path

import streamlit as st

from govtext_core.faults import keep_messages_out_of_logs
from govtext_core.files import clear_unfinished
from govtext_core.i18n import UserError, _
from govtext_core.workspace.sharing import SHARED_VARIABLE, Sharing, check_host
from govtext_core.workspace.store import Workspace, default_folder
from pages.widgets.text import plain

keep_messages_out_of_logs()  # also when started by `streamlit run`
st.set_option("logger.enableRich", False)  # it would print a fault whole, past the log


@st.cache_resource(show_spinner=False)
def _opened(folder: Path) -> Workspace:
    opened = Workspace(folder)
    clear_unfinished(opened.folder, recursive=True)
    opened.sweep()
    return opened


def _sharing() -> Sharing | None:
    """Read afresh, so that taking a name off the list needs no restart."""
    sharing = Sharing.of(_opened(default_folder()))
    check_host(st.get_option("server.address"), sharing)  # also when started by `streamlit run`
    if sharing is None and os.environ.get(SHARED_VARIABLE):
        raise UserError("sharing.toml needs either proxy or an [auth] section, and not both.")
    return sharing


def visitor() -> str:
    """The name that decisions go under: where nobody signs in, the system's user name."""
    sharing = _sharing()
    return (sharing.name_of(st.user.to_dict(), st.context.headers) or "") if sharing else getpass.getuser()


def workspace() -> Workspace:
    """Every page reaches the data through this, so no page can forget to check."""
    sharing, opened = _sharing(), _opened(default_folder())
    if sharing is None:
        return opened
    if not (name := visitor()):
        raise UserError("Sign in to use this workbench.")
    if not sharing.may_look(name):
        raise UserError("{name} has no access to this workbench; ask whoever runs it.", name=name)
    # A button acts on the workspace that its page was drawn with, which may be hours ago.
    return opened.for_visitor(lambda: (now := Sharing.of(opened)) is not None and now.may_change(name))


def may_change() -> bool:
    """Tell whether to offer this visitor the controls that write. The workspace checks again as it writes."""
    return workspace().may_change()


def account() -> None:
    """On a shared server: who is signed in, and the button to sign in or out."""
    if (sharing := _sharing()) is None:
        return
    if name := visitor():
        st.caption(plain(name if sharing.may_change(name) else _("{name} (may look, not change)", name=name)))
    if sharing.auth:
        st.button(_("Sign out") if name else _("Sign in"), on_click=st.logout if name else st.login)


def choose_pretrained(label: str, kind: str, suggested: list[str]) -> str:
    """A hub name or a folder. On a shared server nobody types one: it could be any of the server's."""
    installed, is_private = workspace().pretrained(kind), _sharing() is None
    options = [*suggested[:1], *installed, *suggested[1:]]
    name = st.selectbox(label, options, accept_new_options=is_private)
    return str(installed.get(name, name)) if name and (is_private or name in options) else options[0]
