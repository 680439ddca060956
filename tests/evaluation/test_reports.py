import re
from datetime import date

import lxml.html
import openpyxl
import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError, language
from govtext_core.reports import write_report
from govtext_core.training.run import train
from tests import samples

PHONE, EMAIL, MARKUP = "13800000000", "someone@example.org", "<img src=x.png>"
ROLES = samples.ROLES.model_copy(update={"time": "day", "id": "ticket"})


@pytest.fixture(scope="module")
def router():
    return train(samples.corpus(language="en")).router


@pytest.fixture(scope="module")
def corpus():
    """Of 60 messages, one a day from 1 March, the first and the last but two have another label."""
    table = samples.table(20, "en", seed=1)
    table["day"] = pd.date_range("2026-03-01 18:00", periods=60)
    table["ticket"] = [f"1390000{row:04}" for row in range(60)]
    table.loc[0, "department"], table.loc[57, "department"] = "education", MARKUP
    table.loc[0, "subject"] = f"=1+1 {MARKUP} {EMAIL}"
    table.loc[0, "content"] = (
        f"{'bus taxi driver ' * 20:.234} {PHONE} fare"  # the excerpt ends inside the number
    )
    return Corpus(table, ROLES)


def words(path):
    if path.suffix == ".html":
        return " ".join(lxml.html.parse(path).find("body").text_content().split())
    return " ".join(
        str(cell) for sheet in openpyxl.load_workbook(path) for row in sheet.values for cell in row
    )


@pytest.fixture(params=[".html", ".xlsx"])
def report(request, tmp_path, router, corpus):
    def write(corpus=corpus, **options):
        write_report(router, corpus, tmp_path / f"report{request.param}", **options)
        return words(tmp_path / f"report{request.param}")

    return write


def test_a_report_has_findings_and_examples_and_claims_no_test(report):
    text = report()
    assert "Misrouted: 2 of 60 messages" in text
    assert "bus taxi driver bus" in text
    assert "cannot be known whether it learned from these" in text


def test_personal_details_are_masked_unless_asked_for(report):
    assert not re.search("13800|1390000|someone@", report())
    assert all(detail in report(masked=False) for detail in ("13800", "13900000000", EMAIL, "NOT masked"))


def test_a_name_is_printed_neither_in_an_example_nor_as_a_keyword(report, corpus):
    table = corpus.table.copy()
    table.loc[[0, 3, 6, 9], ["subject", "content"]] = "Zarbo bus", "My name is Zarbo. bus taxi fare"
    table.loc[table["department"] == "transport", "content"] += ". My name is Zarbo."
    for roles in (ROLES, ROLES.model_copy(update={"label": None})):
        assert "zarbo" not in report(Corpus(table, roles)).lower()
        assert "zarbo" in report(Corpus(table, roles), masked=False)


def test_the_range_of_dates_includes_its_last_day(report):
    assert "Misrouted: 1 of 10 messages" in report(until=date(2026, 3, 10))
    text = report(since=date(2026, 3, 2), until=date(2026, 3, 31))
    assert "Misrouted: 0 of 30 messages" in text
    assert "bus taxi driver bus" not in text


def test_causes_lead_and_the_tables_follow_as_an_appendix(tmp_path, router, corpus):
    write_report(router, corpus, path := tmp_path / "report.html")
    first_page, appendix = words(path).split("Appendix")
    assert "Label probably wrong" in first_page and "Read each message, and correct" in first_page
    assert "Confusion matrix" in appendix and "Confusion matrix" not in first_page


def test_four_messages_give_no_percentage_of_accuracy(tmp_path, router, corpus):
    write_report(router, corpus, path := tmp_path / "a.html", since=date(2026, 3, 2), until=date(2026, 3, 5))
    first_page = words(path).split("Appendix")[0]
    assert "4/4" in first_page and "%" not in first_page


def test_rows_with_no_time_are_accounted_for(report, corpus):
    table = corpus.table.assign(day=corpus.table["day"].mask(corpus.table.index >= 53))
    assert "Left out for having no time: 7." in report(Corpus(table, ROLES), since=date(2026, 3, 2))
    assert "Messages with no time: 7." in report(Corpus(table, ROLES))
    unlabelled = Corpus(table, ROLES.model_copy(update={"label": None}))
    assert "Left out for having no time: 7." in report(unlabelled, until=date(2026, 3, 9))


def test_a_message_keeps_its_own_number_in_a_masked_report(report, corpus):
    table = corpus.table.assign(ticket=[f"202603010152{row:02}" for row in range(60)])
    text = report(Corpus(table, ROLES))
    assert "20260301015200" in text
    assert "13800" not in text


def test_a_department_sees_only_its_own_misroutes(report):
    assert "transport receives 2 that belong elsewhere" in report(department="Transport ")
    text = report(department="environment")
    assert "environment loses none of its 20 messages" in text
    assert "bus taxi driver bus" not in text


@pytest.mark.parametrize("label", [None, "ticket"])
def test_with_no_usable_labels_the_report_is_on_the_suggestions(report, corpus, label):
    unlabelled = Corpus(corpus.table, ROLES.model_copy(update={"label": label, "id": None}))
    text = report(unlabelled)
    assert "Suggested routing" in text
    assert "Accuracy" not in text
    assert "13800" not in text
    assert "homework" not in report(unlabelled, department="environment")


def test_the_web_page_is_small_and_loads_and_runs_nothing(tmp_path, router, corpus):
    write_report(router, corpus, path := tmp_path / "report.html")
    assert not lxml.html.parse(path).xpath("//script | //link | //*[@src or @href]")
    assert not re.search(r"url\(|@import", path.read_text("utf-8"))
    assert MARKUP in words(path)
    assert path.stat().st_size < 50_000


def test_the_workbook_has_numbers_and_no_formula(tmp_path, router, corpus):
    write_report(router, corpus, path := tmp_path / "report.xlsx")
    workbook = openpyxl.load_workbook(path)
    assert {cell.data_type for sheet in workbook for row in sheet.rows for cell in row} <= {"s", "n", "d"}
    classes = pd.read_excel(path, "By class", index_col=0, engine="openpyxl")
    assert classes.loc["transport", ["Wrongly received", "Precision (%)"]].tolist() == [2, 90]
    assert sorted(pd.read_excel(path, "All misrouted messages", engine="openpyxl")["Row"]) == [1, 58]


def test_a_report_is_in_the_language_of_its_reader(report):
    token = language.set("zh")
    try:
        assert "60 条留言中错分 2 条" in report()
    finally:
        language.reset(token)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("report.pdf", {}, ".html .xlsx"),
        ("report.html", {"department": "ferries"}, "choose from: education"),
        ("report.html", {"since": date(2030, 1, 1)}, "no messages"),
        ("report.html", {"since": date(2026, 4, 1), "until": date(2026, 3, 1)}, "comes after"),
        ("report.html", {"department": "environment", "until": date(2026, 3, 1)}, "environment has no"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, router, corpus, name, options, cause):
    with pytest.raises(UserError, match=cause):
        write_report(router, corpus, tmp_path / name, **options)
    assert not any(tmp_path.iterdir())


def test_dates_need_a_time_column(tmp_path, router):
    with pytest.raises(UserError, match="time column"):
        write_report(router, samples.corpus(5, "en"), tmp_path / "report.html", since=date(2026, 1, 1))
