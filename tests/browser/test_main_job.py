"""From a spreadsheet to misrouted departments and a routed inbox, in a real browser."""

import pandas as pd
from playwright.sync_api import expect

from govtext_core.workspace.corpora import SAMPLE, add_corpus
from govtext_core.workspace.store import Workspace
from tests import samples


def test_load_augment_train_review_save_and_route(serve, visit, tmp_path):
    table = pd.read_csv(SAMPLE, dtype=str)[["留言标题", "留言内容", "承办部门"]]
    table.loc[0, "承办部门"] = None
    table.assign(答复意见="经核实，您反映的问题已转交有关单位办理。" * 9).head(300).to_csv(
        tmp_path / "一月.csv", index=False, encoding="gbk"
    )
    table.iloc[299:600].to_excel(tmp_path / "二月.xlsx", index=False)

    analyst = visit(serve(), "data")  # a deep link into a server that has run nothing yet
    expect(analyst.page.get_by_text("语言 Language")).to_be_visible()
    analyst.upload(tmp_path / "一月.csv", tmp_path / "二月.xlsx")
    analyst.see("Of 601 rows, 599 can be trained on")
    expect(analyst.page.get_by_role("combobox", name="Body")).to_have_value("留言内容")
    analyst.page.get_by_text("duplicate 1").click()
    expect(analyst.page.get_by_test_id("stDataFrame")).to_have_count(2)

    analyst.open("augment")
    expect(analyst.page.locator(".mark-rect path").first).to_be_attached()
    expect(analyst.page.get_by_test_id("stProgress")).to_have_count(0)

    analyst.open("train")
    analyst.page.get_by_text("Settings").click()
    analyst.select("Augmentation", "TDA")
    analyst.click("Start training")
    analyst.see("right on the test messages")
    analyst.click("See the results")
    analyst.see("95% interval")
    analyst.page.get_by_role("radio", name="Confusion matrix").click()
    for text in ("By row", "By column"):
        analyst.see(text)
    analyst.settle()
    tables = analyst.page.get_by_test_id("stDataFrame").count()
    analyst.click_first_cell()
    expect(analyst.page.get_by_test_id("stDataFrame")).to_have_count(tables + 1)

    analyst.open("models")
    archive = analyst.download("Save the model", tmp_path / "model.zip")

    inbox = table.iloc[600:700, :2].assign(工单编号="000430102199001011", 备注="=1+1")
    inbox.to_csv(tmp_path / "inbox.csv", index=False)
    colleague = visit(serve(tmp_path / "elsewhere", through_streamlit=True), "models", locale="zh-CN")
    colleague.upload(archive)
    colleague.see("本工作区的模型")
    colleague.open("route")
    colleague.upload(tmp_path / "inbox.csv")
    colleague.see("下载 Excel 结果")
    colleague.select("语言 Language", "English")
    routed = pd.read_excel(
        colleague.download("Download for Excel", tmp_path / "routed.xlsx"), dtype=str, engine="openpyxl"
    )
    assert routed[inbox.columns].to_numpy().tolist() == inbox.to_numpy().tolist()
    assert (routed["predicted"] == table["承办部门"][600:700].to_numpy()).mean() > 0.6


def test_training_outlives_a_refresh_and_the_app_and_runs_can_be_compared(serve, visit, tmp_path):
    name = "![x](http://localhost:9/x.png) :material/home:"
    add_corpus(Workspace(tmp_path / "workspace"), name, samples.corpus())
    server = serve()
    analyst = visit(server, "train")
    analyst.page.get_by_text("(btcam)").click()
    analyst.page.get_by_text("Settings").click()
    analyst.see("Attention block")
    analyst.page.get_by_label("Epochs", exact=True).fill("1000")
    analyst.page.keyboard.press("Enter")
    analyst.settle()
    analyst.click("Start training")
    analyst.see("btcam epochs=1000")
    server.stop()
    serve(port=server.port)
    analyst.open("train")
    analyst.see("left")
    expect(analyst.page.locator(".mark-line path").first).to_be_attached()
    analyst.click("Cancel")
    analyst.see("cancelled")

    analyst.click("Start training")
    analyst.see("right on the test messages")
    analyst.open("compare")
    analyst.see("On the 24 test messages")
    analyst.see("Train a second model")
    analyst.page.get_by_text("Repeat a table from a paper").click()
    analyst.click("Queue 3 runs")
    analyst.see("btcam attention=none +TDA")
    analyst.open("data")
    assert analyst.page.get_by_role("heading", level=3).first.inner_text().replace("\u2060", "") == name
    expect(analyst.page.locator("h3 img, h3 a")).to_have_count(0)
