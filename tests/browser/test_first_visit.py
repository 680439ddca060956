"""Call recordings as the first messages."""

import shutil
import subprocess

import pytest

from govtext_core.i18n import UserError
from govtext_core.pretrained.hub import fetch
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.store import Workspace


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_recordings_become_a_corpus(serve, visit, tmp_path):
    try:
        fetch("openai/whisper-tiny")
    except UserError:
        pytest.skip("the hub cannot be reached")
    speech = ["-v", "en-us", "-s", "140", "The street light near my house is broken."]
    subprocess.run(["espeak-ng", "-w", tmp_path / "call.wav", *speech], check=True)
    analyst = visit(serve(), "data")
    analyst.page.get_by_text("Or transcribe call recordings").click()
    analyst.select("Whisper model: a hub name or a folder", "openai/whisper-tiny")
    analyst.upload(tmp_path / "call.wav", number=1)
    analyst.page.get_by_role("button", name="Transcribe", exact=True).click()
    analyst.see("Of 1 rows", timeout=120_000)
    (saved,) = list_corpora(Workspace(tmp_path / "workspace"))
    assert "street" in saved.open().messages.at[0, "body"].lower()
    assert not list((tmp_path / "workspace/recordings").iterdir())
