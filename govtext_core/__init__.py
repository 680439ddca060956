"""govtext from Python: see docs/python.md. Names load on first use, so the command line starts quickly."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Augmentation": "augment.settings",
    "augmented_table": "augment.export",
    "evaluate": "evaluation.metrics",
    "load_router": "routing.storage",
    "Plan": "training.plan",
    "predict_files": "routing.streaming",
    "read_corpus": "corpus.corpus",
    "save_router": "routing.storage",
    "Scores": "evaluation.metrics",
    "Splitting": "corpus.splitting",
    "train": "training.run",
    "UserError": "i18n",
    "write_table": "tables.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
