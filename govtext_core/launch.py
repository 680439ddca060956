"""Start the workbench's server. Its safe settings are in .streamlit/config.toml, beside app.py."""

import os
import runpy
import sys
from pathlib import Path

from govtext_core.i18n import UserError
from govtext_core.paths import ROOT
from govtext_core.workspace.store import FOLDER_VARIABLE, Workspace, default_folder

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def launch(folder: Path | None, host: str, port: int | None, open_browser: bool) -> None:
    if host not in LOOPBACK:
        raise UserError(
            "The workbench has no sign-in, so it listens on this computer only, not on {host}.", host=host
        )
    os.umask(0o077)
    os.environ[FOLDER_VARIABLE] = str(Workspace(folder or default_folder()).folder)
    options = {"address": host, "headless": not open_browser} | ({"port": port} if port else {})
    sys.argv = [
        "streamlit",
        "run",
        str(ROOT / "app.py"),
        *(f"--server.{key}={value}" for key, value in options.items()),
    ]
    runpy.run_module("streamlit", run_name="__main__")
