"""How a fault is told to the user, and how it is logged: without its text, which may quote a message."""

import errno
import logging
import re
import sys
import threading
import traceback
import warnings
from typing import Any

from govtext_core.i18n import UserError

# torch raises a plain RuntimeError for some of these, so only its words tell them.
_GPU_IS_FULL = re.compile(r"CUDA (error: )?out of memory|MPS backend out of memory|_STATUS_ALLOC_FAILED")
_MEMORY_IS_FULL = re.compile(r"DefaultCPUAllocator: |std::bad_alloc|bad allocation")
_PAGING_FILE_TOO_SMALL = 1455  # Windows' code


def explain(fault: BaseException) -> UserError | None:
    """Return the sentence for a fault that the user can do something about, or None if it is a bug."""
    if isinstance(fault, UserError):
        return fault
    if explained := explain_computers_fault(fault):
        return explained
    if isinstance(fault, OSError):
        reason = f"{fault.filename}: {fault.strerror}" if fault.filename else fault.strerror or fault
        return UserError("The system refused: {reason}", reason=reason)
    return None


def explain_computers_fault(fault: BaseException) -> UserError | None:
    """Return the sentence for a lack of memory or a broken installation, which no input is to blame for."""
    if fault.__cause__ and (explained := explain_computers_fault(fault.__cause__)):
        return explained  # libraries wrap these in errors of their own
    torchs_words = str(fault) if isinstance(fault, RuntimeError) else ""
    if _GPU_IS_FULL.search(torchs_words):
        return UserError("The GPU ran out of memory; close other programs, or choose a smaller model or cpu.")
    if (
        isinstance(fault, MemoryError)
        or _MEMORY_IS_FULL.search(torchs_words)
        or getattr(fault, "errno", None) == errno.ENOMEM
        or getattr(fault, "winerror", None) == _PAGING_FILE_TOO_SMALL
    ):
        return UserError("The computer ran out of memory; close other programs, or choose a smaller model.")
    if isinstance(fault, ImportError) or (isinstance(fault, OSError) and _was_importing(fault)):
        return UserError(
            "A library cannot be loaded ({reason}). On Windows, install Microsoft's Visual C++ "
            "Redistributable; otherwise, or if that does not help, install govtext again.",
            reason=str(fault).strip().partition("\n")[0],
        )
    return None


def _was_importing(fault: BaseException) -> bool:
    """torch and Numba load their DLLs as they are imported, and report a failure as an OSError."""
    return any(
        frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
        for frame, _ in traceback.walk_tb(fault.__traceback__)
    )


def log_fault(fault: BaseException | None) -> None:
    print(_without_text(fault), file=sys.stderr, flush=True)


def keep_messages_out_of_logs() -> None:
    """Make this process drop the text of every fault, whether a library logs it or nothing catches it."""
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
