"""Pretrained models, from a folder or the Hugging Face hub. Nothing else in govtext uses the network."""

import io
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress
from govtext_core.text.language import Language

SMALL = "small"  # the encoder that is trained on the spot
SUGGESTED_ENCODERS: dict[Language, list[str]] = {
    "zh": ["google-bert/bert-base-chinese", "FacebookAI/xlm-roberta-base"],
    "en": [
        "sentence-transformers/all-mpnet-base-v2",
        "sentence-transformers/all-MiniLM-L6-v2",
        "FacebookAI/roberta-base",
        "google-bert/bert-base-uncased",
    ],
    "es": [
        "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "FacebookAI/xlm-roberta-base",
        "google-bert/bert-base-multilingual-cased",
    ],
}

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
_NEEDED = re.compile(
    r"((generation_|preprocessor_|processor_|tokenizer_)?config|tokenizer|vocab|special_tokens_map"
    r"|added_tokens|normalizer)\.json|(vocab|merges)\.txt|model(-\d+-of-\d+)?\.safetensors(\.index\.json)?"
)
_PATIENCE = 8  # seconds; a closed network often swallows a request instead of refusing it


def pending_download(name: str) -> int | None:
    """The bytes that using this model would download, or None if it is already on this machine."""
    return None if name == SMALL or _on_disk(name) else sum(_missing_files(name).values())


def fetch(name: str, progress: Progress = SILENT) -> Path:
    """The model's folder. One that is on this machine is used as it is, without asking the hub."""
    if folder := _on_disk(name):
        return folder
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    sizes, finished = _missing_files(name), 0

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO()})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(N_("Downloading the pretrained model"), (finished + self.n) / (sum(sizes.values()) or 1))

    with _asking_the_hub(name):
        # The weights come last, so that a broken download never passes for a whole model.
        for file in sorted(sizes, key=lambda file: file in _WEIGHTS):
            hf_hub_download(name, file, tqdm_class=Bar)
            finished += sizes[file]
        return Path(hf_hub_download(name, "config.json", local_files_only=True)).parent


@contextmanager
def reading(name: str) -> Iterator[None]:
    """While transformers reads a model's files: it keeps quiet, and its many errors become one."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:  # tokenizers and safetensors raise no narrower class
        raise UserError(
            "The files of {name} are damaged or incomplete; copy or download them again.", name=name
        ) from error


def _on_disk(name: str) -> Path | None:
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own fails on an unknown user
    if name and os.path.isdir(folder):  # noqa: PTH112 - and on a name that is too long
        if not _is_whole(folder):
            raise UserError(
                "{name} must hold config.json and model.safetensors; other weight files can run code.",
                name=name,
            )
        return folder
    if not _HUB_NAME.fullmatch(name):
        raise UserError("“{name}” is neither a folder nor the name of a model on Hugging Face.", name=name)
    from huggingface_hub import try_to_load_from_cache

    with _asking_the_hub(name):
        config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any((folder / file).is_file() for file in _WEIGHTS)


def _missing_files(name: str) -> dict[str, int]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info, try_to_load_from_cache

    def size(file: str) -> int:
        return get_hf_file_metadata(hf_hub_url(name, file), timeout=_PATIENCE).size or 0

    with _asking_the_hub(name), ThreadPoolExecutor(8) as pool:
        listed = [file.rfilename for file in model_info(name, timeout=_PATIENCE).siblings or []]
        if "config.json" not in listed or not set(_WEIGHTS) & set(listed):
            raise UserError(
                "{name} must hold config.json and model.safetensors; other weight files can run code.",
                name=name,
            )
        files = [
            file
            for file in filter(_NEEDED.fullmatch, listed)
            if not isinstance(try_to_load_from_cache(name, file), str)
        ]
        return dict(zip(files, pool.map(size, files), strict=True))  # mirrors list no sizes


@contextmanager
def _asking_the_hub(name: str) -> Iterator[None]:
    from huggingface_hub import constants, errors

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        yield
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise UserError(
            "“{name}” is neither a folder nor the name of a model on Hugging Face.", name=name
        ) from None
    except (errors.HTTPError, OSError) as error:
        if getattr(error, "errno", None) and not isinstance(error, ConnectionError | TimeoutError):
            raise UserError("{name} cannot be stored: {reason}.", name=name, reason=error.args[-1]) from None
        raise UserError(
            "{name} cannot be downloaded here; on a computer with internet, download its files from "
            "huggingface.co, copy them to a folder on this one, and give that folder instead of the name.",
            name=name,
        ) from None
