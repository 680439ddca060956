"""Who gets in: by the link, behind a local identity provider and behind a real nginx."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from govtext_core.paths import ROOT
from govtext_core.workspace.corpora import add_corpus, list_corpora
from govtext_core.workspace.decisions import history
from govtext_core.workspace.store import Workspace
from tests import samples
from tests.browser.driving import SECRET, Visit, free_port, listens
from tests.browser.provider import local_provider
from tests.processes import eventually, kill_workers

DOCS = (ROOT / "docs/sharing.md").read_text("utf-8")
WITH_PROVIDER, WITH_PROXY = re.findall(r"```toml\n(.*?)```", DOCS, re.DOTALL)
(NGINX,) = re.findall(r"```nginx\n(.*?)```", DOCS, re.DOTALL)
PLACEHOLDER = "a long random text"


@pytest.fixture
def workspace(tmp_path):
    corpus = samples.corpus()
    corpus.table.loc[:2, "department"] = ""
    return add_corpus(Workspace(tmp_path / "workspace"), "letters", corpus).workspace


def label_a_message(visit):
    visit.open("desk?view=label")
    visit.click("交通运输")


def cannot_press(visit, path, button):
    visit.open(path)
    expect(visit.page.get_by_role("button", name=button).filter(visible=True).first).to_be_disabled()


def names_in_the_log(workspace):
    return history(list_corpora(workspace)[0])["who"].tolist()


def delete_the_corpus(visit):
    visit.open("data")
    visit.click("Delete this corpus")
    visit.page.get_by_role("button", name="Delete “letters”").click()
    visit.settle()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot be given another browser")
def test_an_unshared_workbench_lets_in_only_who_has_its_link(browser, workspace):
    """The browser that the app opens is `echo`, so its command line is printed after the link."""
    command = [sys.executable, "-m", "govtext_core", "app", "--workspace", workspace.folder]
    command += ["--port", str(port := free_port())]
    environment = os.environ | {"BROWSER": "echo"}
    app = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
    try:
        _, link, opened = (app.stdout.readline().strip() for _ in range(3))
        address, _, token = link.partition("?token=")
        assert address == f"http://127.0.0.1:{port}/" and len(token) > 30 and token not in opened
        with browser.new_page() as stranger:
            for path in ("data", "?token=0123456789abcdef", "media/any.csv", "?token=密"):
                assert stranger.goto(address + path).status == 403
            assert "Open the link" in stranger.content()
            with pytest.raises(InvalidStatus, match="403"):
                connect(f"ws://127.0.0.1:{port}/_stcore/stream", proxy=None)
        for way_in in (opened, link):
            with browser.new_page() as owner:
                owner.goto(way_in)
                expect(owner.get_by_role("combobox", name="Corpus")).to_be_visible()
                assert token not in owner.url
        app.send_signal(signal.SIGINT)
        assert app.wait(60) == 0
    finally:
        app.kill()
        kill_workers(workspace.folder)


def test_signing_in_with_a_provider(browser, serve, workspace):
    with local_provider() as issuer:
        port = free_port()
        settings = WITH_PROVIDER.replace("https://govtext.example.org:8501", f"http://127.0.0.1:{port}")
        settings = settings.replace("https://id.example.org", issuer).replace('"*"', '"viewer@example.org"')
        (workspace.folder / "sharing.toml").write_text(settings, "utf-8-sig")  # as Notepad saves it
        server = serve(port=port)

        def signed_in(name):
            visit = Visit(browser, server, None, also=issuer)
            visit.page.goto(f"{server.address}/data")
            visit.see("Sign in to use this workbench")
            assert "letters" not in visit.page.content()
            visit.page.get_by_role("button", name="Sign in").click()
            visit.page.locator("input[name=email]").fill(name)
            visit.page.keyboard.press("Enter")
            visit.see("Sign out")
            return visit

        stranger = signed_in("stranger@example.org")
        stranger.see("has no access")
        assert "letters" not in stranger.page.content()
        viewer = signed_in("viewer@example.org")
        cannot_press(viewer, "data", "Delete this corpus")
        cannot_press(viewer, "desk?view=label", "交通运输")
        label_a_message(analyst := signed_in("analyst@example.org"))
        assert eventually(lambda: names_in_the_log(workspace)) == ["analyst@example.org"]
        delete_the_corpus(analyst)
        eventually(lambda: not list_corpora(workspace))


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_documented_nginx_configuration(browser, serve, workspace):
    port = free_port()
    address = f"https://127.0.0.1:{port}"
    settings = WITH_PROXY.replace("https://govtext.example.org", address).replace(PLACEHOLDER, SECRET)
    (sharing := workspace.folder / "sharing.toml").write_text(
        settings.replace('"analyst"', '"analyst", "分析员"'), "utf-8"
    )
    server = serve()
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)  # nginx's workers run as another user
        certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out certificate.pem"
        subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
        digest = subprocess.check_output(["openssl", "passwd", "-6", "secret"], text=True)
        (folder / "passwords").write_text(f"分析员:{digest}viewer:{digest}", "utf-8")
        (folder / "passwords").chmod(0o644)
        site = (
            NGINX.replace("443", f"127.0.0.1:{port}")
            .replace("8501", str(server.port))
            .replace("/etc/govtext", name)
            .replace(PLACEHOLDER, SECRET)
        )
        scratch = "".join(
            f"{kind}_temp_path {name};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{access_log off; {scratch}{site}}}"
        )
        nginx = subprocess.Popen(["nginx", "-p", name, "-c", folder / "nginx.conf", "-e", "stderr"])
        try:
            eventually(lambda: listens(port))
            claim = {"X-Govtext-User": "viewer", "X-Govtext-Secret": PLACEHOLDER}
            direct = Visit(browser, server, None, extra_http_headers=claim)
            direct.page.goto(server.address)
            direct.see("Sign in to use this workbench")
            server.address = address

            def visit_as(user, **options):
                credentials = {"username": user, "password": "secret"}
                return Visit(
                    browser, server, None, ignore_https_errors=True, http_credentials=credentials, **options
                )

            assert visit_as("nobody").page.request.get(address).status == 401
            viewer = visit_as("viewer", extra_http_headers={"X-Govtext-User": "analyst"})  # also an editor
            cannot_press(viewer, "train", "Start training")

            analyst = visit_as("分析员", extra_http_headers={"X-Govtext-User": "another"})
            label_a_message(analyst)
            assert eventually(lambda: names_in_the_log(workspace)) == ["分析员"]
            listed = sharing.read_bytes()
            sharing.write_text(settings)  # the page is still an editor's
            analyst.page.wait_for_timeout(600)  # or it would be the second half of a double click
            analyst.click("交通运输")
            analyst.see("You may look, but not change")
            assert names_in_the_log(workspace) == ["分析员"]
            sharing.unlink()
            direct.page.reload()
            direct.see("sharing.toml needs")
            sharing.write_bytes(listed)
            analyst.open("data")
            analyst.page.get_by_text("Or transcribe call recordings").click()
            analyst.page.get_by_role("combobox", name="Whisper model").fill("/some/folder")
            expect(analyst.page.get_by_text("Add: /some/folder")).to_have_count(0)
            delete_the_corpus(analyst)
            eventually(lambda: not list_corpora(workspace))
        finally:
            nginx.terminate()
            nginx.wait()
