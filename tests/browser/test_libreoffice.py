"""Every download of the demo's pages, opened in a real office suite."""

import csv
import re
import shutil
import subprocess

import docx
import lxml.html
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from govtext_core.i18n import catalogue
from govtext_core.paths import ROOT
from govtext_core.workspace.jobs import ACTIVE, list_jobs
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import VIEWS
from govtext_core.workspace.tasks.demo import DEMO
from tests.processes import eventually

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")]

PAGES = re.findall(r'page\("(\w+)"', (ROOT / "app.py").read_text("utf-8"))
AWKWARD = {
    "留言内容": ["=1+1 公交车不准时", '小区物业"乱收费",\n请处理 😀'],
    "工单编号": ["000430102199001011", "2026010500000001"],
}


def downloads_in_view(guest):
    page = guest.page
    icon = page.get_by_test_id("stIconMaterial").get_by_text("download", exact=True)
    for button in page.get_by_role("button", disabled=False).filter(has=icon, visible=True).all():
        with page.expect_download(timeout=180_000) as download:
            button.click()
        guest.settle()
        yield download.value


def downloads_of_page(guest):
    """Those of each view, which is chosen in the page's first row of buttons."""
    main, workspace = guest.page.get_by_role("main"), Workspace(guest.server.folder)
    views = main.get_by_test_id("stButtonGroup").first.locator("button")
    for view in range(views.count() or 1):
        if view:
            views.nth(view).click()
            guest.settle()
        eventually(lambda: all(job.state not in ACTIVE for job in list_jobs(workspace, VIEWS)), 300)
        guest.settle()
        yield from downloads_in_view(guest)


def opened_in_libreoffice(files, kind, folder, *options):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)
    return {file: folder / f"{file.stem}.{kind.partition(':')[0]}" for file in files}


def sheets(path):
    workbook = CalamineWorkbook.from_path(path)
    return {
        name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in workbook.sheet_names
    }


def as_kept(rows):
    """LibreOffice keeps fifteen digits of a number."""
    return [[pytest.approx(cell) if isinstance(cell, float) else cell for cell in row] for row in rows]


def paragraphs(path):
    if path.suffix == ".docx":
        return [paragraph.text for paragraph in docx.Document(path).paragraphs]
    return [element.text_content() for element in lxml.html.parse(path).iter("h1", "h2", "p")]


def test_every_download_opens_and_says_the_same(serve, visit, tmp_path):
    guest = visit(serve(), locale="zh-CN")
    guest.click(catalogue("zh")["Open the demo"])
    guest.see(catalogue("zh")["Waiting for a person"], timeout=300_000)
    for job in list_jobs(Workspace(guest.server.folder), DEMO):
        job.cancel()
    pd.DataFrame(AWKWARD).to_csv(tmp_path / "own.csv", index=False)
    files = {}
    for name in PAGES:
        guest.open(name)
        if name == "route":
            guest.upload(tmp_path / "own.csv")
        for number, download in enumerate(downloads_of_page(guest)):
            download.save_as(
                file := tmp_path / "downloads" / f"{name}-{number}-{download.suggested_filename}"
            )
            files.setdefault(file.suffix, []).append(file)
    assert files.keys() == {".xlsx", ".csv", ".html", ".docx", ".zip"}  # the zip is a model
    folder = tmp_path / "opened"

    for file, opened in opened_in_libreoffice(files[".xlsx"], "xlsx", folder).items():
        assert sheets(opened) == {name: as_kept(rows) for name, rows in sheets(file).items()}, file.name
    (routed,) = folder.glob("route-0-*.xlsx")
    assert {cell for cells in AWKWARD.values() for cell in cells} <= {
        cell for rows in sheets(routed).values() for row in rows for cell in row
    }

    as_utf8 = "--infilter=CSV:44,34,76"  # without its import dialog, LibreOffice ignores the byte-order mark
    for file, opened in opened_in_libreoffice(files[".csv"], "xlsx", folder, as_utf8).items():
        with file.open(encoding="utf-8-sig", newline="") as lines:
            written = list(csv.reader(lines))
        (rows,) = sheets(opened).values()
        assert len(rows) == len(written), file.name
        chinese = {cell for row in written for cell in row if not cell.isascii()}
        assert chinese and chinese <= {cell for row in rows for cell in row}, file.name

    documents = [*files[".html"], *files[".docx"]]
    for file, opened in opened_in_libreoffice(documents, "txt:Text (encoded):UTF8", folder).items():
        shown = "".join(opened.read_text("utf-8").split())
        wanted = ["".join(paragraph.split()) for paragraph in paragraphs(file)]
        assert wanted and [paragraph for paragraph in wanted if paragraph not in shown] == [], file.name
