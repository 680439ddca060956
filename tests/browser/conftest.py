"""A real server and a real Chromium. CHROMIUM names the browser if it is not on the PATH."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import Server, Visit

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
        if not (path or os.environ.get("CI") or Path(playwright.chromium.executable_path).exists()):
            pytest.skip("Chromium is not installed")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def serve(tmp_path):
    """Start the app on a workspace, by default `tmp_path / "workspace"`."""
    servers = []

    def start(folder=tmp_path / "workspace", **options):
        servers.append(Server(folder, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop(workers=True)


@pytest.fixture
def visit(browser):
    """Open a page of a server. No visit may end in a traceback, or ask anything of another address."""
    visits = []

    def start(server, path="", locale="en-GB", **options):
        visits.append(Visit(browser, server, path, locale, **options))
        return visits[-1]

    yield start
    for opened in visits:
        faults = opened.page.get_by_test_id("stException").all_inner_texts()
        opened.page.context.close()
        assert not faults
        assert not opened.outside_requests
