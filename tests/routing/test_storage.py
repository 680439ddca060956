import io
import json
import zipfile

import pytest

from govtext_core import UserError, load_router, save_router, train
from govtext_core.routing.storage import check_destination, unzip_router, zip_folder
from tests import samples


@pytest.fixture(scope="module")
def router():
    return train(samples.corpus()).router


@pytest.fixture
def folder(router, tmp_path):
    save_router(router, tmp_path / "model")
    return tmp_path / "model"


def test_a_zipped_model_loads_with_the_same_answers(router, folder):
    messages = samples.corpus(3, seed=1).messages
    assert unzip_router(zip_folder(folder)).route(messages).equals(router.route(messages))
    assert unzip_router(zip_folder(folder.parent)).classes == router.classes


def test_traditional_chinese_routes_like_simplified(router):
    probabilities = router.predict_proba(samples.messages("学校老师补课，学费太贵", "學校老師補課，學費太貴"))
    assert probabilities[0].tolist() == probabilities[1].tolist()


def test_a_model_replaces_a_model_and_nothing_else(router, folder):
    save_router(router, folder)
    (folder / "notes.txt").write_text("mine")
    for destination in (folder, folder / "notes.txt", folder.parent):
        with pytest.raises(UserError, match="other than a model"):
            save_router(router, destination)
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["router.json", "router.safetensors", "model/linear.safetensors"])
@pytest.mark.parametrize("damage", [lambda content: content[:-9], lambda content: content[:-9] + b"x" * 9])
def test_damage_is_told(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(UserError, match="damaged"):
        load_router(folder)


def test_a_place_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="cannot be written"):
        check_destination(tmp_path / "file" / "deep" / "model")
    check_destination(tmp_path / "new" / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_newer_format_is_refused(folder):
    manifest = json.loads((folder / "router.json").read_bytes())
    assert manifest["format"] == 3
    (folder / "router.json").write_text(json.dumps(manifest | {"format": 4}))
    with pytest.raises(UserError, match="newer"):
        load_router(folder)


def test_an_archive_writes_nothing_outside_itself(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"../../../../..{tmp_path}/escaped", "")
    for archive in (content.getvalue(), b"not a zip"):
        with pytest.raises(UserError, match="zip"):
            unzip_router(archive)
    assert not (tmp_path / "escaped").exists()
