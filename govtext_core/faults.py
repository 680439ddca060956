"""Logs give the place and the kind of a fault, but not its text, which may quote a message."""

import logging
import sys
import threading
import traceback
import warnings
from typing import Any


def log_fault(fault: BaseException | None) -> None:
    print(_without_text(fault), file=sys.stderr, flush=True)


def keep_messages_out_of_logs() -> None:
    """For a process of our own: the same for all that libraries log, and for faults that nothing catches."""
    if sys.flags.dev_mode:  # a developer asked for everything, with PYTHONDEVMODE=1
        return
    logging.setLogRecordFactory(_record)
    sys.excepthook = lambda kind, fault, places: log_fault(fault)
    threading.excepthook = lambda caught: log_fault(caught.exc_value)
    sys.unraisablehook = lambda caught: log_fault(caught.exc_value)
    warnings.formatwarning = lambda text, kind, file, line, *_: f"{file}:{line}: {kind.__name__}\n"


def _without_text(fault: BaseException | None) -> str:
    places = "".join(traceback.format_tb(fault.__traceback__)) if fault else ""
    # What cannot be imported is a broken install, which only the text explains.
    return places + (repr(fault) if isinstance(fault, ImportError) else type(fault).__name__)


def _record(*arguments: Any, **options: Any) -> logging.LogRecord:
    """Libraries also write a fault into the sentence that goes with it, so that is replaced too."""
    record = logging.LogRecord(*arguments, **options)
    for part in (*(record.exc_info or ()), record.msg, *(record.args or ())):
        if isinstance(part, BaseException):
            record.msg, record.args, record.exc_info = f"a fault\n{_without_text(part)}", None, None
            break
    return record
