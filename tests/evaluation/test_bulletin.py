"""The bulletin: its figures, its sentences and its files."""

import io
import sys
from datetime import date
from zipfile import ZipFile

import docx
import pandas as pd
import pytest

from govtext_core.cli import main
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.periods import Period
from govtext_core.explore.rankings import find_groups
from govtext_core.i18n import language
from govtext_core.reports.bulletin.coverage import Coverage
from govtext_core.reports.bulletin.headline import headline_figures
from govtext_core.reports.bulletin.reply_times import ReplyTimes, working_days
from govtext_core.reports.bulletin.word import word_bytes
from govtext_core.reports.bulletin.writing import bulletin_report
from govtext_core.reports.document import Scope
from govtext_core.routing.policy import HOLD, ROUTE
from govtext_core.tables.roles import guess_roles
from tests import samples

APRIL = Scope(since=date(2019, 4, 1), until=date(2019, 4, 30))
PHONE = "13800001111"


def of_table(table):
    return Corpus(table, guess_roles(table))


@pytest.fixture(scope="module")
def office():
    """Six messages a day in March and April, of two units in turn. April has 30 more, of a third unit."""
    times = [*pd.date_range("2019-03-01 01:00", "2019-04-30 21:00", freq="4h")]
    bodies = samples.table(122)["content"].tolist()
    units = ["城管局", "教育局"] * 183
    times += [*pd.date_range("2019-04-10 20:00", periods=30, freq="2min")]
    bodies += [f"沙鸥岛停电了\x0b，家里有老人要用制氧机，请尽快恢复，联系电话{PHONE}"] * 30
    units += ["=供电<局>"] * 30
    table = pd.DataFrame({"留言内容": bodies, "留言时间": times, "承办单位": units})
    waits = pd.to_timedelta(table["承办单位"].map({"城管局": 0, "教育局": 21, "=供电<局>": 1}), "D")
    corpus = of_table(
        table.assign(答复时间=table["留言时间"] + waits, 诉求类型=["投诉", "投诉", "咨询"] * 132)
    )
    return corpus, find_groups(corpus)


def text_of(report):
    return "\n".join(paragraph for section in report.sections for paragraph in section.paragraphs)


def test_the_sentences_tell_the_figures(office):
    report = bulletin_report(*office, APRIL, deadline=5)
    told = text_of(report)
    assert report.title == "Bulletin of messages (April 2019)"
    assert "210 messages came. That is 7.0 a day. The period before (March 2019) had 186: up 12.9%." in told
    assert "投诉 (140, 66.7%), 咨询 (70, 33.3%). In this period, none rose beyond chance." in told
    assert "1 rose beyond chance, most clearly =供电<局> (from 0 to 30)." in told
    assert "10 April 2019 20:00 to 20:58: 30 messages." in told
    assert told.count("制氧机，请尽快恢复，联系电话***") == 1  # as an incident, and not again as a matter
    assert "120 of the 210 that were replied to or overdue were on time (57.1%)" in told
    by_unit = report.sections[-1].table.set_index("Handling unit")["On time"]
    assert by_unit.to_dict() == {"教育局": 0, "城管局": 1, "=供电<局>": 1}
    assert [section.title for section in report.sections][1:3] == ["2. Types of message", "3. Handling units"]
    assert "210 of the 210" in text_of(bulletin_report(*office, APRIL, deadline=16))


def test_the_overview_opens_with_the_bulletins_figures(office):
    figures = headline_figures(office[0])
    assert figures == bulletin_report(*office, Scope()).figures
    assert figures[0] == ("Messages", "396", "April 2019 against the period before: up 12.9%")


def test_routing_quality_is_of_the_periods_messages(office):
    corpus, rows = office[0], [0, 200, 201, 202, 203]  # the first is of March
    said = {
        "predicted": "城管局",
        "decision": [ROUTE] * 4 + [HOLD],
        "run_id": "r",
        "when": pd.Timestamp.now(),
    }
    told = text_of(bulletin_report(*office, APRIL, desk=(corpus, pd.DataFrame(said, rows))))
    assert "for 4 messages, and routed 3 of them (75.0%) automatically" in told
    assert "it had 2/4 right. Of those, 3 were routed automatically, and 1 had" in told


@pytest.mark.parametrize(
    ("since", "until", "compared"),
    [
        ("2019-04-01", "2019-04-30", ["2019-04-01", "2019-04-10", "2019-03-01", "2019-03-10"]),
        ("2019-03-01", "2019-03-31", ["2019-03-04", "2019-03-28", "2019-02-04", "2019-02-28"]),
        ("2019-03-11", "2019-03-17", ["2019-03-11", "2019-03-17", "2019-03-04", "2019-03-10"]),
        ("2019-02-01", "2019-02-28", None),
    ],
    ids=["ends early", "begins late", "a week", "nothing before"],
)
def test_periods_are_compared_over_days_that_the_file_has_of_both(since, until, compared):
    times = pd.date_range("2019-02-04", "2019-04-10 23:00", freq="h")
    corpus = of_table(pd.DataFrame({"text": "a message", "time": times}))
    found = Coverage.of(
        corpus, Scope(since=date.fromisoformat(since), until=date.fromisoformat(until))
    ).comparison
    if compared is None:
        assert found is None
    else:
        days = [*map(pd.Timestamp, compared)]
        assert (found.now, found.before, found.change) == (Period(*days[:2]), Period(*days[2:]), 0)


def test_working_days_follow_chinas_holidays_and_make_up_days():
    # 1 to 7 October 2019 were holidays, and Sunday 29 September and Saturday 12 October were worked.
    first = pd.to_datetime(pd.Series(["2019-09-27 23:00", "2019-10-11 09:00", "2019-10-14 09:00"]))
    last = pd.to_datetime(pd.Series(["2019-10-08 08:00", "2019-10-14 10:00", "2019-10-14 18:00"]))
    assert working_days(first, last, chinese=True).tolist() == [3, 2, 0]
    assert working_days(first, last, chinese=False).tolist() == [7, 1, 0]


def test_a_message_with_no_reply_is_late_only_once_it_is_overdue():
    sent = ["2026-06-01", "2026-06-01", "2026-06-18", "2026-06-19", ""]
    replied = ["2026-06-02", "", "", "2026-06-10", "2026-06-19"]
    corpus = of_table(pd.DataFrame({"text": "the bins are full", "time": sent, "reply time": replied}))
    replies = ReplyTimes.of(corpus, "reply time", corpus.table.index)
    assert (replies.on_time(5).to_dict(), replies.reversed) == ({0: True, 1: False}, 1)


def test_the_word_document_is_chinese_and_its_charts_have_their_data(office):
    token = language.set("zh")
    try:
        content = word_bytes(bulletin_report(*office, APRIL))
    finally:
        language.reset(token)
    document, parts = docx.Document(io.BytesIO(content)), ZipFile(io.BytesIO(content))
    told = "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert (
        "一、总体情况\n2019年4月，共收到留言210条。日均7.0条。上期（2019年3月）为186条，环比增长12.9%。"
        in told
    )
    assert not any(letter.isascii() and letter.isalpha() for letter in told)
    assert [cell.text for cell in document.tables[1].rows[-1].cells] == ["=供电<局>", "30", "14.3%", "0", ""]
    types = pd.read_excel(io.BytesIO(parts.read("word/embeddings/data2.xlsx")), engine="openpyxl")
    assert types.to_numpy().tolist() == [["投诉", 140], ["咨询", 70]]
    assert b"<c:v>140</c:v>" in parts.read("word/charts/chart2.xml")


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["govtext", "bulletin", *map(str, arguments)])
    with pytest.raises(SystemExit) as stopped:
        main()
    return stopped.value.code


@pytest.mark.parametrize("ending", ["docx", "html", "xlsx"])
def test_the_command_writes_each_format_masked(office, monkeypatch, tmp_path, ending):
    office[0].table.to_csv(tmp_path / "in.csv", index=False)
    out = tmp_path / f"out.{ending}"
    assert run(monkeypatch, tmp_path / "in.csv", "--out", out, "--since", "2019-04-01", "--deadline", 16) == 0
    parts = [out.read_bytes()] if ending == "html" else [*map(ZipFile(out).read, ZipFile(out).namelist())]
    assert any(b"deadline of 16 working days, 210 of the 210" in part for part in parts)
    assert not any(PHONE.encode() in part for part in parts)


def test_a_file_of_texts_alone_has_a_short_bulletin_and_takes_no_dates(monkeypatch, tmp_path, capfd):
    samples.table(5)[["content"]].to_csv(source := tmp_path / "in.csv", index=False)
    assert run(monkeypatch, source, "--out", tmp_path / "out.docx") == 0
    paragraphs = docx.Document(tmp_path / "out.docx").paragraphs
    assert [one.text for one in paragraphs if one.style.name == "Heading 1"] == [
        "1. Volume",
        "2. Standing matters",
    ]
    assert run(monkeypatch, source, "--out", tmp_path / "out.docx", "--since", "2019-01-01") == 2
    assert run(monkeypatch, source, "--out", tmp_path / "out.pdf") == 2
    assert "needs a time column" in capfd.readouterr().err
