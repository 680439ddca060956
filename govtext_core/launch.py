"""Start the workbench's server. Its safe settings are in .streamlit/config.toml, beside app.py."""

import html
import os
import re
import secrets
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from starlette.middleware import Middleware

from govtext_core.i18n import UserError, _
from govtext_core.paths import ROOT
from govtext_core.workspace.admission import TOKEN_PARAMETER, TOKEN_VARIABLE, RequireToken
from govtext_core.workspace.sharing import LOOPBACK, SHARED_VARIABLE, Sharing, check_host
from govtext_core.workspace.store import FOLDER_VARIABLE, Workspace, default_folder

OPENING_PAGE = "open.html"


def launch(folder: Path | None, host: str, port: int | None, open_browser: bool) -> None:
    """Serve the workbench until the process is told to stop."""
    os.umask(0o077)
    workspace = Workspace(folder or default_folder())
    sharing = Sharing.of(workspace)
    check_host(host, sharing)
    token = _token()
    os.environ[FOLDER_VARIABLE], os.environ[SHARED_VARIABLE] = str(workspace.folder), "1" if sharing else ""

    import streamlit as st

    @asynccontextmanager
    async def announce(app: object) -> AsyncIterator[None]:
        """Runs once the server has its port, which is the next free one unless the user named it."""
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        own = f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
        link = sharing.address if sharing else f"{own}/?{TOKEN_PARAMETER}={token}"
        print(_("The workbench is at the link below. Leave this window open; Ctrl+C stops it."))
        print(link, flush=True)
        if open_browser:
            threading.Thread(target=_open_in_browser, args=(link, workspace), daemon=True).start()
        yield

    threading.Thread(target=_load_libraries, daemon=True).start()
    sys.argv = [str(ROOT / "app.py")]  # Streamlit looks for its settings beside this file
    app = st.App(
        ROOT / "app.py",
        lifespan=announce,
        middleware=[] if sharing else [Middleware(RequireToken, token)],
        # Streamlit could read these from sharing.toml, but not past the byte-order mark that Notepad writes.
        secrets={"auth": sharing.auth.model_dump()} if sharing and sharing.auth else None,
    )
    with suppress(KeyboardInterrupt):
        app.run(config=_server_options(host, port, sharing))


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe()
    if not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise UserError("{name} must be at least 16 letters and digits.", name=TOKEN_VARIABLE)
    return token


def _server_options(host: str, port: int | None, sharing: Sharing | None) -> dict[str, Any]:
    # Streamlit must neither print nor open an address of its own, which would lack the token.
    options = {"server.address": host, "server.headless": True, "logger.hideWelcomeMessage": True}
    if port:
        options["server.port"] = port
    if sharing:
        name = urlsplit(sharing.address).hostname
        options["server.allowedHosts"] = [name, *LOOPBACK]
        options["browser.serverAddress"] = name  # or Streamlit would look up the machine's public address
    return options


def _open_in_browser(link: str, workspace: Workspace) -> None:
    if sys.platform != "win32":  # on Unix, every user can read the command line that starts a browser
        page = workspace.folder / OPENING_PAGE
        page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(link)}">', "utf-8")
        link = page.as_uri()
    webbrowser.open(link)


def _load_libraries() -> None:
    """Import while the server starts and the browser opens, so that the first page need not wait."""
    for library in ("pandas", "scipy.sparse", "rjieba", "altair"):
        import_module(library)
