"""Start the workbench's server. Its safe settings are in .streamlit/config.toml, beside app.py."""

import json
import os
import runpy
import sys
import threading
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

from govtext_core.i18n import _
from govtext_core.paths import ROOT
from govtext_core.workspace.sharing import LOOPBACK, USER_HEADER, Sharing, check_host
from govtext_core.workspace.store import FOLDER_VARIABLE, SHARING_FILE, Workspace, default_folder


def launch(folder: Path | None, host: str, port: int | None, open_browser: bool) -> None:
    os.umask(0o077)
    workspace = Workspace(folder or default_folder())
    sharing = Sharing.of(workspace)
    check_host(host, sharing)
    flags = [f"--server.address={host}", f"--server.headless={not open_browser}"]
    flags += ["--logger.hideWelcomeMessage=true"]  # it is for programmers, and so is the tip that it shows
    flags += [f"--server.port={port}"] if port else []
    if sharing:
        name = urlsplit(sharing.address).hostname
        flags += [f"--server.allowedHosts={allowed}" for allowed in (name, *LOOPBACK)]
        # Knowing its own name, Streamlit does not look up the machine's public address.
        flags += [f"--browser.serverAddress={name}", f"--secrets.files={workspace.folder / SHARING_FILE}"]
        if sharing.proxy:
            flags += [f"--server.trustedUserHeaders={json.dumps({USER_HEADER: 'name'})}"]
    print(_("The workbench is starting at the address below. Leave this window open; Ctrl+C stops it."))
    os.environ[FOLDER_VARIABLE] = str(workspace.folder)
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), *flags]
    import_module("streamlit.web.cli")
    threading.Thread(target=_load_libraries, daemon=True).start()
    runpy.run_module("streamlit", run_name="__main__")


def _load_libraries() -> None:
    """While the server starts and the browser opens, so that the first page need not wait for them."""
    for library in ("pandas", "scipy.sparse", "rjieba", "altair"):
        import_module(library)
