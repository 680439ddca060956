"""The questions that a file raises on the Load page."""

from playwright.sync_api import expect

from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.store import Workspace


def test_a_damaged_file_then_one_that_leaves_much_open(serve, visit, tmp_path):
    (tmp_path / "damaged.xlsx").write_bytes(b"PK\x03\x04 cut off")
    (tmp_path / "figures.csv").write_text("year,count\n2020,7\n2021,9\n")
    rows = [
        f"0{row % 9 + 1}/02/2020,{'投诉咨询'[row % 2 * 2 :][:2]},第{row}号路的路灯坏了，请尽快修理。,"
        f"{'甲乙丙'[row % 3]}局,{'甲乙'[row % 2]}局,{'东西'[row % 2]}城区,{row % 5}号网点"
        for row in range(40)
    ]
    header = "受理时间,诉求内容,诉求类型,承办单位,处置单位,辖区,网点"
    (tmp_path / "orders.csv").write_text("\n".join([header, *rows]), "utf-8")
    server = serve()
    analyst = visit(server, "data")

    analyst.upload(tmp_path / "damaged.xlsx")
    analyst.see("is damaged, cut off or not a workbook")
    analyst.upload(tmp_path / "figures.csv")
    analyst.see("No column looks like the text of the messages")
    analyst.upload(tmp_path / "orders.csv")
    analyst.see("“诉求内容” has only 2 short values")
    expect(analyst.page.get_by_text("is damaged")).to_have_count(0)
    analyst.select("Which column holds the messages?", "诉求类型")

    analyst.see("Should a model learn “承办单位” or “处置单位”?")
    analyst.see("Which comes first in 01/02/2020?")
    analyst.page.get_by_text("The month", exact=True).click()
    analyst.settle()
    analyst.page.get_by_test_id("stMultiSelect").locator("input").last.fill("网点")
    analyst.page.get_by_role("option", name="网点").click()
    analyst.settle()

    [saved] = list_corpora(Workspace(server.folder))
    assert saved.rows == 40
    assert (saved.roles.body, saved.roles.places) == ("诉求类型", ("辖区", "网点"))
    assert saved.open().times.dt.month.tolist()[:3] == [1, 2, 3]
