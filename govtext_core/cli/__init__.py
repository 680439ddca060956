"""The command line. Commands import what they need when they run, so that --help answers at once."""

import locale
import os
import sys

from govtext_core.cli import periods  # noqa: F401 (it adds its commands)
from govtext_core.cli.commands import cli
from govtext_core.cli.console import tell
from govtext_core.faults import explain
from govtext_core.i18n import language, language_of


def main() -> None:
    language.set(
        language_of(os.environ.get("GOVTEXT_LANG") or os.environ.get("LANG") or locale.getlocale()[0])
    )
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows would otherwise refuse some characters
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        cli()
    except Exception as fault:
        if (explained := explain(fault)) is None:
            raise
        tell(str(explained))
        sys.exit(2)
