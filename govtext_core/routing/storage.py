"""A router as a folder, or a zip of one. It holds JSON and arrays: nothing that runs, and no message."""

import hashlib
import io
import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.models.contract import HeldOut, damaged
from govtext_core.models.registry import model_class, model_settings
from govtext_core.pretrained import Device
from govtext_core.routing.novelty import Familiarity
from govtext_core.routing.policy import Policy
from govtext_core.routing.router import Router
from govtext_core.tables.roles import Roles
from govtext_core.text.preparation import Preparation

FORMAT = 2  # 1 is read as it is: 2 only adds subwords to networks, and members to `best`
MANIFEST = "router.json"
_ARRAYS, _MODEL = "router.safetensors", "model"
_MAX_UNPACKED = 8 * 2**30


class Manifest(BaseModel):
    format: int = FORMAT
    model: str
    settings: dict[str, Any]
    classes: list[str]
    roles: Roles
    renamed: dict[str, str]
    preparation: Preparation
    temperature: float
    policy: Policy
    familiarity_floor: float
    digests: dict[str, str]  # SHA-256 of every other file: damaged weights would route wrongly in silence


def check_destination(folder: Path) -> None:
    """A model may replace an empty folder or another model, and nothing else."""
    if not folder.exists():
        return
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
    if names and (MANIFEST not in names or names - {MANIFEST, _ARRAYS, _MODEL} or folder.is_file()):
        raise UserError("{folder} holds something other than a model; choose a new folder.", folder=folder)


def save_router(router: Router, folder: str | Path) -> None:
    check_destination(folder := Path(folder).resolve())
    try:
        with atomic(folder) as draft:
            _write(router, draft)
    except (OSError, SafetensorError) as error:  # such as a full disk
        raise UserError("“{file}” cannot be written: {reason}.", file=folder.name, reason=error) from error


def _write(router: Router, draft: Path) -> None:
    (draft / _MODEL).mkdir(parents=True)
    router.model.save(draft / _MODEL)
    arrays = {"familiar": np.packbits(router.familiarity.known), **router.model.held_out_._asdict()}
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, draft / _ARRAYS)
    manifest = Manifest(
        model=router.name,
        settings=router.model.settings.model_dump(mode="json"),
        classes=router.classes,
        roles=router.roles,
        renamed=router.renamed,
        preparation=router.model.preparation,
        temperature=router.temperature,
        policy=router.policy,
        familiarity_floor=router.familiarity.floor,
        digests=_digests(draft),
    )
    (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2), "utf-8")


def save_policy(policy: Policy, folder: Path) -> None:
    manifest = read_manifest(folder).model_copy(update={"policy": policy})
    with atomic(folder / MANIFEST) as draft:
        draft.write_text(manifest.model_dump_json(indent=2), "utf-8")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UserError("{folder} is not a saved model: it has no router.json.", folder=folder)
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            raise UserError("This model was saved by a newer govtext; upgrade to open it.")
        return Manifest.model_validate(fields)
    except (ValueError, KeyError, TypeError):
        raise damaged(MANIFEST) from None


def load_router(folder: str | Path, device: Device = "auto") -> Router:
    """From a saved folder, or from the zip that the workbench downloads."""
    if (folder := Path(folder)).is_file():
        return unzip_router(folder.read_bytes(), device)
    manifest, digests = read_manifest(folder), _digests(folder)
    for name, digest in manifest.digests.items():
        if digests.get(name) != digest:
            raise damaged(name)
    settings = model_settings(manifest.model, **manifest.settings)
    model = model_class(manifest.model)(settings, manifest.preparation, device=device)
    try:
        arrays = load_file(folder / _ARRAYS)
        familiarity = Familiarity(
            np.unpackbits(arrays.pop("familiar")).view(bool), manifest.familiarity_floor
        )
        model.classes_, model.held_out_ = manifest.classes, HeldOut(**arrays)
        if len(model.classes_) != model.held_out_.probabilities.shape[1]:
            raise damaged(MANIFEST)
        model.load(folder / _MODEL)
    except (SafetensorError, FileNotFoundError, KeyError, ValueError):
        raise damaged(folder.name) from None
    return Router(
        manifest.model,
        model,
        manifest.roles,
        manifest.renamed,
        manifest.temperature,
        manifest.policy,
        familiarity,
    )


def zip_folder(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(file, file.relative_to(folder))
    return content.getvalue()


def unzip_router(content: bytes, device: Device = "auto") -> Router:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED:
                    raise UserError("The archive unpacks to more than 8 GB, which no model needs.")
                archive.extractall(scratch)  # it drops "..", drives and roots from names, and makes no links
        except (zipfile.BadZipFile, zipfile.zlib.error, RuntimeError, EOFError):  # type: ignore[attr-defined]
            raise UserError("The file is not a whole zip archive of a model.") from None
        # Zipping a folder by hand puts the folder itself at the top.
        manifests = sorted(Path(scratch).rglob(MANIFEST), key=lambda path: len(path.parts))
        if not manifests:
            raise UserError("The file is not a whole zip archive of a model.")
        return load_router(manifests[0].parent, device)


def _digests(folder: Path) -> dict[str, str]:
    digests = {}
    for file in filter(Path.is_file, [folder / _ARRAYS, *sorted((folder / _MODEL).rglob("*"))]):
        with file.open("rb") as content:
            digests[file.relative_to(folder).as_posix()] = hashlib.file_digest(content, "sha256").hexdigest()
    return digests
