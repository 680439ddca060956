"""Driving the workbench as a visitor does."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys

from playwright.sync_api import expect

from govtext_core.paths import ROOT
from govtext_core.workspace.admission import TOKEN_VARIABLE
from govtext_core.workspace.sharing import SECRET_HEADER, USER_HEADER
from govtext_core.workspace.store import SHARING_FILE
from tests.processes import eventually, kill_workers

SECRET = secrets.token_hex()  # every server's token, and the proxy's secret


def share(folder, editors):
    """Share a workspace as behind a proxy. A visit names its `user`, who is a viewer unless listed here."""
    folder.mkdir(exist_ok=True)
    lists = f'editors = {json.dumps(editors, ensure_ascii=False)}\nviewers = ["*"]'
    (folder / SHARING_FILE).write_text(
        f'{lists}\nproxy = "http://127.0.0.1"\nproxy_secret = "{SECRET}"', "utf-8"
    )


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __init__(self, folder, port=None, through_streamlit=False):
        self.folder, self.port = folder, port or free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        command = ["govtext_core.cli", "app", "--workspace", folder, "--port", str(self.port), "--no-browser"]
        if through_streamlit:
            command = ["streamlit", "run", "app.py", f"--server.port={self.port}", "--server.headless=true"]
        environment = os.environ | {"GOVTEXT_WORKSPACE": str(folder), TOKEN_VARIABLE: SECRET}
        self.process = subprocess.Popen([sys.executable, "-m", *command], cwd=ROOT, env=environment)
        eventually(lambda: listens(self.port) or self.process.poll() is not None)

    def stop(self, workers=False):
        self.process.kill()
        self.process.wait()
        if workers:
            kill_workers(self.folder)


class Visit:
    def __init__(self, browser, server, path="", locale="en-GB", also="data:", user=None, **options):
        self.server, self.outside_requests = server, []
        if user:
            options["extra_http_headers"] = {USER_HEADER: user, SECRET_HEADER: SECRET}
        context = browser.new_context(
            locale=locale, **{"viewport": {"width": 1440, "height": 1000}} | options
        )
        context.add_cookies([{"name": f"govtext-{server.port}", "value": SECRET, "url": server.address}])
        self.page = context.new_page()
        self.page.set_default_timeout(60_000)
        context.route(re.compile(f"^(?!{server.address}/|{also})http"), self._refuse)
        if path is not None:
            self.open(path)

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def open(self, path):
        self.page.goto(f"{self.server.address}/{path}")
        expect(self.page.get_by_role("heading", level=1)).to_be_visible(timeout=60_000)
        self.settle()

    def go(self, title):
        """Through the menu, which keeps the session and is quicker than loading an address."""
        link = self.page.locator("[data-testid^=stTopNav][data-testid$=Link]").filter(
            has=self.page.get_by_text(title, exact=True), visible=True
        )
        sections = iter(self.page.get_by_test_id("stTopNavSection").filter(visible=True).all())
        while not link.count():
            next(sections).click()
            self.page.wait_for_timeout(150)
        link.first.click()
        expect(self.page).to_have_title(title)
        self.settle()

    def settle(self):
        """Wait until the script has run, and the page is still: it moves as controls replace placeholders."""
        self.page.wait_for_timeout(300)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning", timeout=60_000
        )
        expect(self.page.get_by_test_id("stSkeleton").filter(visible=True)).to_have_count(0, timeout=60_000)

    def see(self, text, timeout=60_000):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=timeout)

    def click(self, name):
        self.page.get_by_role("button", name=name).filter(visible=True).first.click()
        self.page.wait_for_timeout(300)  # with settling, long enough for the next not to be a double click
        self.settle()

    def click_first_cell(self):
        """Of the confusion matrix, on its number: unlike a forced click, this one checks what it hits."""
        self.page.locator(".mark-text.role-mark text").first.click()
        self.settle()

    def select(self, label, option):
        box = self.page.get_by_test_id("stSelectbox").filter(has=self.page.get_by_text(label, exact=True))
        choice = self.page.get_by_role("option", name=option).first

        def opened():  # a list closes again if the page moves under it
            box.locator("input").last.click()
            self.page.wait_for_timeout(500)
            return choice.count()

        eventually(opened, 60)
        choice.click()
        self.settle()

    def upload(self, *paths, number=0):
        self.page.locator("input[type=file]").nth(number).set_input_files(paths)
        self.settle()

    def download(self, name, path):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).filter(visible=True).first.click()
        download.value.save_as(path)
        return path

    def screenshot(self, path, height=None):
        """The page scrolls inside the window, so a long one needs a tall window."""
        if height:
            self.page.set_viewport_size({"width": self.page.viewport_size["width"], "height": height})
        self.page.wait_for_timeout(1500)
        self.page.screenshot(path=path)
