"""The workbench in a real browser. Controls are found by their English words, and timed inside the page."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, sync_playwright

from bench.speed.measuring import seconds
from bench.speed.workbench import Workbench
from tests.browser.driving import Server, Visit

# The clock starts again when the pointer goes down, which leaves out Playwright's search for the control.
_START = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    window.watcher?.disconnect();
    Object.assign(window, {app, began: performance.now(), hasRun: false});
    window.watcher = new MutationObserver(() => window.hasRun = true);
    watcher.observe(app, {attributeFilter: ['data-test-script-state']});
    addEventListener('pointerdown', () => window.began = performance.now(), {once: true, capture: true});
}"""
# A page that reruns itself is at rest for a moment in between, so rest counts only once it lasts.
_AT_REST = """withJobs => new Promise((resolve, reject) => {
    let since = null;
    const timer = setInterval(() => {
        const now = performance.now();
        const buttons = [...document.querySelectorAll('button')];
        const hasJob = withJobs && buttons.some(button => button.textContent.endsWith('Cancel'));
        since = !hasRun || hasJob || app.dataset.testScriptState != 'notRunning' ? null : since ?? now;
        if (since && now - since > 250) resolve((since - began) / 1000);
        else if (now - began > (hasRun ? 600_000 : 60_000)) reject(new Error('The page did not answer.'));
        else return;
        clearInterval(timer);
    }, 20);
})"""
_NAVIGATE = "path => { history.pushState({}, '', path); dispatchEvent(new PopStateEvent('popstate')); }"
_FAULTS = "[data-testid=stException], [data-testid=stAlertContentError]"


class Tab:
    """Each action returns its seconds: until the page is at rest and, `with_jobs`, shows no job under way."""

    def __init__(self, browser: Browser, server: Server, query: str = "") -> None:
        self.server, self.query, self.with_jobs, self._at = server, query, True, "home"
        self.page = Visit(browser, server, query, reduced_motion="reduce").page
        self.page.set_default_timeout(20_000)

    def go(self, page: str) -> float:
        """As by the menu: the browser loads nothing again."""
        self._at = page
        return self._timed(lambda: self.page.evaluate(_NAVIGATE, f"/{page}{self.query}"))

    def on(self, page: str) -> "Tab":
        if page != self._at:
            self.go(page)
        return self

    def pick(self, words: str) -> float:
        return self._timed(self.find(words).click)

    def type(self, text: str) -> float:
        box = self.page.get_by_role("main").get_by_role("textbox").first
        box.fill(text)
        return self._timed(lambda: box.press("Enter"))

    def fill(self, label: str, text: str) -> None:
        self.page.get_by_role("main").get_by_label(label, exact=True).first.fill(text)

    def upload(self, file: Path) -> float:
        return self._timed(lambda: self.page.locator("input[type=file]").first.set_input_files(file))

    def download(self, words: str) -> float:
        def fetch() -> None:
            with self.page.expect_download(timeout=600_000) as download:
                self.find(words).click()
            download.value.path()

        return seconds(fetch)

    def find(self, words: str) -> Locator:
        """Words that end in … are only the beginning."""
        found = self.page.get_by_role("main").get_by_text(words.rstrip("…"), exact=not words.endswith("…"))
        return found.filter(visible=True).first

    def await_jobs(self) -> None:
        self.page.evaluate(_AT_REST, True)

    def _timed(self, action: Callable[[], object]) -> float:
        self.page.evaluate(_START)
        action()
        took = self.page.evaluate(_AT_REST, self.with_jobs)
        if faults := self.page.locator(_FAULTS).all_inner_texts():
            raise RuntimeError(faults[0])
        return took


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


@contextmanager
def serving(folder: Path) -> Iterator[Server]:
    server = Server(folder)
    try:
        yield server
    finally:
        server.stop(workers=True)


@contextmanager
def opened(workbench: Workbench) -> Iterator[Tab]:
    """A new server on the workbench's workspace, with its corpus and model chosen."""
    with chromium() as browser, serving(workbench.run.workspace.folder) as server:
        yield Tab(browser, server, f"?corpus={workbench.run.corpus_id}&run={workbench.run.id}")
