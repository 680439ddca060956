"""Incidents, matters that came back, and the edits that people make to groups."""

import json
import sys

import pandas as pd
import pytest

from govtext_core.cli import main
from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.explore.facets import Facets, facets_of, in_place
from govtext_core.explore.group_edits import edited
from govtext_core.explore.groups import Groups
from govtext_core.explore.hotspots import find_matters
from govtext_core.explore.incidents import find_incidents
from govtext_core.explore.rankings import ranking
from govtext_core.explore.returns import find_returns
from govtext_core.i18n import UserError
from govtext_core.tables.roles import Roles
from govtext_core.workspace.corpora import SAMPLE, add_corpus
from govtext_core.workspace.group_edits import edit_groups, stored_edits, undo_edit
from govtext_core.workspace.store import Workspace
from tests import samples

ROLES = Roles(body="text", time="time", id="id")
BLACKOUT = {
    "zh": [
        "沙鸥岛停电了",
        "请问沙鸥岛为什么停电",
        "沙鸥岛一带突然停电",
        "我住在沙鸥岛，家里没电",
        "沙鸥岛停电，电梯停了",
    ],
    "en": [
        f"Power cut on Heron Street, {rest}" for rest in ("lifts stuck", "why?", "no lights", "help", "again")
    ],
}


def hotline(*extra, language="zh", every="8min", **columns):
    """Make 600 messages at even intervals. Each extra is (texts, first time, interval), and follows them."""
    texts = samples.table(200, language)["content"].tolist()
    times = [*pd.date_range("2026-03-01", periods=600, freq=every)]
    for more, first, interval in extra:
        texts, times = texts + more, [*times, *pd.date_range(first, periods=len(more), freq=interval)]
    table = pd.DataFrame({"id": [f"2026{n:08}" for n in range(len(texts))], "text": texts, "time": times})
    columns = {name: [""] * 600 + cells for name, cells in columns.items()}
    return Corpus(table.assign(**columns), ROLES.model_copy(update={"places": tuple({"镇街"} & {*columns})}))


@pytest.mark.parametrize(
    ("language", "place", "word"), [("zh", "沙鸥岛", "停电"), ("en", "heron street", "power cut")]
)
def test_a_burst_is_found_with_its_place_and_subject(language, place, word):
    found = find_incidents(hotline((BLACKOUT[language], "2026-03-02 21:00", "9min"), language=language))
    assert sorted(found.rows(0)) == [*range(600, 605)]
    assert found.names["place"][0] == place
    assert word in found.names["title"][0]


def test_days_without_hours_are_enough():
    corpus = hotline((BLACKOUT["zh"], "2026-04-02", "1min"), every="3h")
    dated = Corpus(corpus.table.assign(time=corpus.times.dt.normalize()), ROLES)
    assert sorted(find_incidents(dated).members.index) == [*range(600, 605)]


def test_a_place_column_serves_where_the_texts_name_no_place():
    texts = ["家里停电了", "突然停电", "停电到几点", "整栋楼停电", "为什么停电"]
    corpus = hotline((texts, "2026-03-02 21:00", "9min"), 镇街=["沙鸥镇"] * 5)
    assert find_incidents(corpus).names["title"].tolist() == ["沙鸥镇 · 停电"]
    assert in_place(corpus, "沙鸥镇").sum() == 5


def test_the_larger_burst_comes_first():
    leak = [f"青榕花园{words}" for words in ("燃气泄漏", "闻到燃气味", "燃气管道漏气")] * 3
    found = find_incidents(hotline((BLACKOUT["zh"], "2026-03-02", "9min"), (leak, "2026-03-03", "9min")))
    assert found.names["place"].tolist() == ["青榕花园", "沙鸥岛"]


@pytest.mark.parametrize(
    ("texts", "interval", "columns"),
    [
        (BLACKOUT["zh"] * 4, "4h", {}),
        ([f"{name}村停电了" for name in ("青榕", "白鹭", "石桥", "松岭", "枫林")], "9min", {}),
        (BLACKOUT["zh"], "9min", {"留言用户": ["a"] * 5}),
        ([f"工单202500001234{text}" for text in BLACKOUT["zh"]], "9min", {}),
    ],
    ids=["a standing matter", "five places", "one writer", "follow-ups of one order"],
)
def test_these_are_no_incidents(texts, interval, columns):
    assert find_incidents(hotline((texts, "2026-03-01 02:00", interval), **columns)).members.empty


@pytest.mark.parametrize("times", [["", ""], ["2026-01-01", ""], ["2026-01-01"] * 2])
def test_a_tiny_file_has_nothing_to_list(times):
    corpus = Corpus(pd.DataFrame({"id": ["1", "2"], "text": ["水", ""], "time": times}), ROLES)
    matters = find_matters(corpus)
    found = {
        "incidents": find_incidents(corpus),
        "matters": matters,
        "returns": find_returns(corpus, matters),
    }
    assert all(ranking(corpus, kind, groups, None).empty for kind, groups in found.items())


def test_a_matter_comes_back_only_after_an_answer():
    texts = [
        "路灯不亮。住建局答复：已修好。市民再次来电反映：还是不亮",
        "井盖破损，一直未答复，仍然没人修",
        *["青榕花园电梯故障困人"] * 3,
        *["白鹭山庄垃圾无人清运"] * 3,
    ]
    replied = ["", "", "2026-03-05 12:00", "", "", *["2026-04-01"] * 3]
    corpus = hotline((texts, "2026-03-02", "1D"), 答复时间=replied)
    found = find_returns(corpus, find_matters(corpus))
    assert sorted(found.members.index[found.members["returned"]]) == [600, 604]
    assert ranking(corpus, "returns", found, None)["messages"].tolist() == [3, 1]


def test_the_sample_has_a_type_and_a_unit():
    assert facets_of(read_corpus(SAMPLE)) == Facets("留言意图", None, (), "承办部门", None)


def grouped(*groups):
    members = pd.DataFrame({"group": pd.Series({row: n for n, rows in enumerate(groups) for row in rows})})
    return Groups(members, pd.DataFrame({"title": [f"t{n}" for n in range(len(groups))], "place": ""}))


def test_edits_outlive_new_messages_and_new_numbers(tmp_path):
    saved = add_corpus(Workspace(tmp_path / "workspace"), "c", samples.corpus(4))
    seen = grouped([0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11])
    edit_groups(saved, "matters", seen, [0], 0, "who", None)
    edit_groups(saved, "matters", seen, [1, 2], 0, "who", " both ")
    with pytest.raises(UserError, match="changed elsewhere"):  # from a tab that has not seen the merge
        edit_groups(saved, "matters", seen, [2], 1, "who", None)
    with pytest.raises(UserError, match="name needs"):
        edit_groups(saved, "matters", seen, [3], 2, "who", " ")
    assert stored_edits(saved, "incidents") == {}

    later = grouped([9, 10, 11, 2], [6, 7, 8, 20], [0, 1, *range(12, 19)], [3, 4, 5], [21, 22, 23])
    titles = edited(later, stored_edits(saved, "matters").values()).named().value_counts()
    assert titles.to_dict() == {"both": 7, "t0": 4, "t4": 3}
    undo_edit(saved, 1)
    assert "t2" in set(edited(later, stored_edits(saved, "matters").values()).named())


def test_the_command_prints_the_files_own_numbers(tmp_path, monkeypatch, capfd):
    hotline((BLACKOUT["zh"], "2026-03-02 21:00", "9min")).table.to_csv(tmp_path / "in.csv", index=False)
    monkeypatch.setattr(sys, "argv", ["govtext", "hotspots", str(tmp_path / "in.csv"), "--json"])
    with pytest.raises(SystemExit, match=r"^0$"):
        main()
    printed = json.loads(capfd.readouterr().out)
    assert printed["incidents"] == [
        {
            "title": "沙鸥岛 · 停电",
            "place": "沙鸥岛",
            "first": "2026-03-02T21:00:00",
            "last": "2026-03-02T21:36:00",
            "ids": [f"2026{n:08}" for n in range(600, 605)],
        }
    ]
    assert printed["matters"][0].keys() == printed["incidents"][0].keys()
