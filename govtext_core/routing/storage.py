"""A router as a folder, or a zip of one. It holds JSON and arrays: nothing that runs, and no message."""

import hashlib
import io
import json
import secrets
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.models.contract import damaged
from govtext_core.models.registry import model_class, model_settings
from govtext_core.pretrained import Device
from govtext_core.routing.answers import AS_WRITTEN, LATEST, WAYS, Answers
from govtext_core.routing.calibration import calibrate
from govtext_core.routing.clues import EarlierOrders
from govtext_core.routing.confidence import ConfidenceModel
from govtext_core.routing.novelty import USUAL, Centroids, Novelty
from govtext_core.routing.policy import Policy
from govtext_core.routing.readers import Reader
from govtext_core.routing.router import Router
from govtext_core.routing.stacking import Clues, Stacker
from govtext_core.routing.units import Units
from govtext_core.tables.roles import Roles
from govtext_core.text.preparation import Preparation

# 2 added subwords to networks, and members to `best`. 3 adds the stacker and the confidence model, and keeps
# the held-out rows' answers in place of their probabilities.
FORMAT = 3
MANIFEST = "router.json"
_ARRAYS, _MODEL = "router.safetensors", "model"
_CENTROIDS, _CONFIDENCE, _EARLIER = "centroids", "confidence", "earlier"
_WAY_KEYS = {way: "-".join(["held", *hidden]) for hidden, way in WAYS.items()} | {LATEST: "held-latest"}
_MAX_UNPACKED = 8 * 2**30


class SavedStacker(BaseModel):
    inputs: tuple[str, ...]
    temperatures: dict[str, float]  # of the readers, each of which has a folder beside the model's files
    weights: list[tuple[Clues, dict[str, float]]]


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
    subject_floor: float = 0
    units: Units | None = None
    stacker: SavedStacker | None = None
    urgent_words: tuple[str, ...] | None = None
    stock_words: tuple[str, ...] = ()
    digests: dict[str, str]  # SHA-256 of every other file: damaged weights would route wrongly in silence


def check_destination(folder: Path) -> None:
    """Refuses a place that cannot be written, or that holds anything but an empty folder or a model."""
    nearest = next(parent for parent in folder.resolve().parents or [folder] if parent.exists())
    try:  # only trying tells: rights, a read-only drive, a file in the way
        (trial := nearest / f".{secrets.token_hex(4)}").mkdir()
        trial.rmdir()
    except OSError as error:
        raise UserError("“{file}” cannot be written: {reason}.", file=folder, reason=error.strerror) from None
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
    arrays = {"familiar": np.packbits(router.novelty.known)}
    for way, answers in router.held_out.items():
        predicted = pd.Index(router.classes).get_indexer(answers.predicted).astype(np.int32)
        arrays |= _named(
            _WAY_KEYS[way],
            {
                "predicted": predicted,
                "confidence": answers.confidence,
                "right": answers.right,
                "clues": answers.clues.astype(np.int8),
            },
        )
    if router.novelty.centroids:
        arrays |= _named(_CENTROIDS, router.novelty.centroids._asdict())
    if router.confidence:
        arrays |= _named(_CONFIDENCE, router.confidence._asdict())
    if (stacker := router.stacker) and stacker.earlier_orders:
        arrays |= _named(_EARLIER, stacker.earlier_orders._asdict())
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, draft / _ARRAYS)
    saved_stacker = _write_stacker(stacker, draft / _MODEL) if stacker else None
    manifest = Manifest(
        model=router.name,
        settings=router.model.settings.model_dump(mode="json"),
        classes=router.classes,
        roles=router.roles,
        renamed=router.renamed,
        preparation=router.model.preparation,
        temperature=router.temperature,
        policy=router.policy,
        familiarity_floor=router.novelty.floor,
        subject_floor=router.novelty.subject_floor,
        units=router.units,
        stacker=saved_stacker,
        urgent_words=router.urgent_words,
        stock_words=router.stock_words,
        digests=_digests(draft),
    )
    (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2), "utf-8")


def _write_stacker(stacker: Stacker, folder: Path) -> SavedStacker:
    for name, reader in stacker.readers.items():
        reader.save(folder / name)
    return SavedStacker(
        inputs=stacker.inputs,
        temperatures={name: reader.temperature for name, reader in stacker.readers.items()},
        weights=list(stacker.weights.items()),
    )


def _named(part: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{part}/{name}": array for name, array in arrays.items()}


def _part(part: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name.removeprefix(f"{part}/"): array for name, array in arrays.items() if name.startswith(f"{part}/")
    }


def save_policy(policy: Policy, folder: Path) -> None:
    _change_manifest(folder, policy=policy)


def save_urgent_words(words: tuple[str, ...] | None, folder: Path) -> None:
    _change_manifest(folder, urgent_words=words)


def _change_manifest(folder: Path, **fields: object) -> None:
    manifest = read_manifest(folder).model_copy(update=fields)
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
    """Loads a router from a saved folder, or from the zip that the workbench downloads."""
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
        units, held_out = _read_units_and_held_out(manifest, arrays)
        model.classes_ = sorted(set(units.functions))
        model.load(folder / _MODEL)
        centroids = Centroids(**own) if (own := _part(_CENTROIDS, arrays)) else None
        confidence = ConfidenceModel(**own) if (own := _part(_CONFIDENCE, arrays)) else None
        if units.names != manifest.classes:
            raise damaged(MANIFEST)
        return Router(
            manifest.model,
            model,
            units,
            manifest.roles,
            manifest.renamed,
            manifest.temperature,
            Novelty(
                np.unpackbits(arrays["familiar"]).view(bool),
                manifest.familiarity_floor,
                centroids,
                manifest.subject_floor,
            ),
            _read_stacker(manifest, units, arrays, folder / _MODEL),
            confidence,
            held_out,
            manifest.policy,
            manifest.urgent_words,
            manifest.stock_words,
        )
    except (SafetensorError, FileNotFoundError, KeyError, ValueError, IndexError, TypeError):
        raise damaged(folder.name) from None


def _read_stacker(
    manifest: Manifest, units: Units, arrays: dict[str, np.ndarray], folder: Path
) -> Stacker | None:
    if (saved := manifest.stacker) is None:
        return None
    readers = {
        name: Reader.load(folder / Path(name).name, temperature, manifest.preparation)
        for name, temperature in saved.temperatures.items()
    }
    earlier_orders = EarlierOrders(**own) if (own := _part(_EARLIER, arrays)) else None
    return Stacker(units, saved.inputs, readers, earlier_orders, dict(saved.weights))


def _read_units_and_held_out(
    manifest: Manifest, arrays: dict[str, np.ndarray]
) -> tuple[Units, dict[str, Answers]]:
    if manifest.units is None:  # formats 1 and 2 know the classes' sizes only among the held-out rows
        probabilities, targets = calibrate(arrays["probabilities"], manifest.temperature), arrays["targets"]
        if probabilities.shape[1] != len(manifest.classes):
            raise damaged(MANIFEST)
        units = Units.unrelated(
            manifest.classes, np.bincount(targets, minlength=len(manifest.classes)).tolist()
        )
        return units, {AS_WRITTEN: Answers.of(probabilities, targets, manifest.classes)}
    names = np.array(manifest.classes, dtype=object)
    return manifest.units, {
        way: Answers(
            names[own["predicted"]],
            own["confidence"],
            own["right"],
            np.full(len(own["right"]), USUAL),
            own["clues"],
        )
        for way, key in _WAY_KEYS.items()
        if (own := _part(key, arrays))
    }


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
