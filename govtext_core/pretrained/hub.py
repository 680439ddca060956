"""Pretrained models, from a folder or the Hugging Face hub. Nothing else in govtext uses the network."""

import io
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from govtext_core.faults import explain_computers_fault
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
# In order of preference. A .bin file is a pickle, from which torch is told to read nothing but tensors.
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
_SHARD = re.compile(r"model-\d+-of-\d+\.safetensors")
_BESIDE_WEIGHTS = re.compile(
    r"((generation_|preprocessor_|processor_|tokenizer_)?config|tokenizer|vocab|special_tokens_map"
    r"|added_tokens|normalizer)\.json|(vocab|merges)\.txt"
)
_PATIENCE = 8  # seconds; a closed network often swallows a request instead of refusing it


def pending_download(name: str) -> int | None:
    """Return the bytes that using this model would download, or None if it is already on this machine."""
    return None if name == SMALL or _on_disk(name) else sum(_missing_files(name).values())


def fetch(name: str, progress: Progress = SILENT) -> Path:
    """Return the model's folder, and ask the hub only if the model is not on this machine."""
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
        for file in sizes:
            hf_hub_download(name, file, tqdm_class=Bar)
            finished += sizes[file]
        return Path(hf_hub_download(name, "config.json", local_files_only=True)).parent


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Keep transformers quiet while it reads a model's files, and turn its many errors into one."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # tokenizers and safetensors raise no narrower class
        if isinstance(error, UserError) or explain_computers_fault(error):
            raise
        raise UserError(
            "The files of {name} are damaged or incomplete; copy or download them again.", name=name
        ) from error


def _on_disk(name: str) -> Path | None:
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own fails on an unknown user
    if name and os.path.isdir(folder):  # noqa: PTH112 - and on a name that is too long
        if not _is_whole(folder):
            raise _incomplete(name)
        return folder
    if not _HUB_NAME.fullmatch(name):
        raise UserError("“{name}” is neither a folder nor the name of a model on Hugging Face.", name=name)
    from huggingface_hub import try_to_load_from_cache

    with _asking_the_hub(name):
        config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None


def _incomplete(name: str) -> UserError:
    return UserError("{name} must hold config.json, and model.safetensors or pytorch_model.bin.", name=name)


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any((folder / file).is_file() for file in _WEIGHTS)


def _missing_files(name: str) -> dict[str, int]:
    """Ask the hub for their sizes. The weights come last, so a broken download never passes for a model."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info, try_to_load_from_cache

    def size(file: str) -> int:
        return get_hf_file_metadata(hf_hub_url(name, file), timeout=_PATIENCE).size or 0

    with _asking_the_hub(name), ThreadPoolExecutor(8) as pool:
        listed = [file.rfilename for file in model_info(name, timeout=_PATIENCE).siblings or []]
        weights = next((file for file in _WEIGHTS if file in listed), None)
        if "config.json" not in listed or weights is None:
            raise _incomplete(name)
        shards = filter(_SHARD.fullmatch, listed) if weights.endswith(".json") else ()
        needed = [*filter(_BESIDE_WEIGHTS.fullmatch, listed), *shards, weights]
        files = [file for file in needed if not isinstance(try_to_load_from_cache(name, file), str)]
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
            "{name} cannot be downloaded here from {hub}. Set HF_ENDPOINT to a mirror and start again, or "
            "download its files on another computer, copy them to a folder on this one, and choose that.",
            name=name,
            hub=urlsplit(constants.ENDPOINT).hostname,
        ) from None
