"""A write is checked when it is carried out: twice, from a stale tab, or after a right was taken away."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from govtext_core.corpus.corpus import Curation
from govtext_core.i18n import UserError
from govtext_core.workspace import service
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import find_corpus, list_corpora
from govtext_core.workspace.decisions import history, last_step, record, undo
from govtext_core.workspace.desk import Desk, begin_column
from govtext_core.workspace.runs import add_router, find_run, list_runs


def now(saved):
    return find_corpus(saved.workspace, saved.id)


@pytest.mark.parametrize("label", ["交通运输", "环境保护"], ids=["keep", "change"])
def test_a_decision_that_is_sent_four_times_is_logged_once(saved, label):
    desk = Desk(saved, "department")
    assert desk.corpus.labels[0] == "交通运输"
    with ThreadPoolExecutor(4) as pool:
        entries = list(pool.map(lambda _click: desk.decide(0, label, "clerk", "checked"), range(4)))
    assert (entries.count(None), len(history(saved))) == (3, 1)
    assert [undo(saved, history(saved)["id"], "clerk") for _click in range(2)] == [1, 0]
    assert saved.open().corrections == {}


def test_keep_does_not_reverse_a_colleagues_correction(saved):
    record(saved, [0], ["环境保护"], "colleague")
    with pytest.raises(UserError, match="has just become 环境保护"):
        record(saved, [3, 0], ["甲", "交通运输"], "clerk", seen=["交通运输", "交通运输"])
    assert saved.open().corrections == {0: "环境保护"}


def test_a_decision_is_refused_if_the_classes_were_renamed_meanwhile(saved):
    saved.change_curation(lambda _stored: Curation(renamed={"department": {"环境保护": "生态"}}))
    with pytest.raises(UserError, match="renamed"):
        record(saved, [0], ["环境保护"], "clerk")


def test_an_editor_who_was_just_removed_saves_nothing(workspace, saved):
    editors = {"clerk"}
    theirs = find_corpus(workspace.for_visitor(lambda: "clerk" in editors), saved.id)
    record(theirs, [0], ["甲"], "clerk")
    editors.clear()
    with pytest.raises(UserError, match="not change"):
        record(theirs, [1], ["甲"], "clerk")
    assert saved.open().corrections == {0: "甲"}


def test_undo_finds_ones_own_last_step_in_the_log(saved):
    first = record(saved, [0], ["甲"], "clerk")
    many = record(saved, [1, 2, 3], ["乙"] * 3, "clerk")
    record(saved, [3, 4], ["丙"] * 2, "chief")
    assert last_step(saved, None, "clerk")["id"].tolist() == many[:2]
    undo(saved, many[:2], "clerk")
    assert last_step(saved, None, "clerk")["id"].tolist() == first
    assert last_step(saved, None, "nobody").empty


def test_phrases_that_are_stripped_at_once_are_all_kept(saved):
    def strip(phrase):
        saved.change_curation(lambda stored: Curation(stripped=(*stored.stripped, phrase)))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(strip, "甲乙丙"))
    assert set(now(saved).curation.stripped) == set("甲乙丙")


def test_stale_roles_are_refused(saved):
    saved.set_roles(saved.roles.model_copy(update={"title": None}))
    with pytest.raises(UserError, match="changed elsewhere"):
        saved.set_roles(saved.roles.model_copy(update={"id": None}))
    assert (now(saved).roles.title, now(saved).roles.id) == (None, "number")


def test_a_corpus_that_grew_meanwhile_is_not_deleted(workspace, saved, export):
    append(saved, export(1, first=2000, seed=1), "colleague")
    with pytest.raises(UserError, match="changed elsewhere"):
        saved.delete()
    grown = now(saved)
    for _click in range(2):
        grown.delete()
    assert not list_corpora(workspace)
    with pytest.raises(UserError, match="deleted"):
        grown.change_curation(lambda _stored: Curation(stripped=("谢谢",)))


def test_a_column_is_begun_once(saved):
    assert [begin_column(saved, "intent", ["a", "b"]) for _click in range(2)] == ["intent"] * 2
    with pytest.raises(UserError, match="already"):
        begin_column(saved, "intent", ["c"])


def test_promoting_renaming_and_deleting_models(workspace, saved, run):
    second, third = (add_router(workspace, name, run.router) for name in ("second", "third"))
    service.promote(saved, "department", run, "chief", replacing="")
    for _click in range(2):
        service.promote(saved, "department", second, "chief", replacing=run.id)
    with pytest.raises(UserError, match="“second” has just been put into service"):
        service.promote(saved, "department", third, "colleague", replacing=run.id)
    third.rename("mine")
    with pytest.raises(UserError, match="changed elsewhere"):
        third.rename("theirs")

    with pytest.raises(UserError, match="in service"):
        second.delete()
    assert [(one.column, one.fallback.id) for one in service.services_of(second)] == [("department", run.id)]
    for _click in range(2):
        second.delete(in_service=True)
        third.delete()
    assert [one.id for one in list_runs(workspace)] == [run.id] and not second.folder.exists()
    assert [(one.run.name, one.run.deleted) for one in service.promotions(saved)] == [
        ("second", True),
        ("first", False),
    ]
    assert service.in_service(saved, "department").id == run.id
    for stale in (
        lambda: service.promote(saved, "department", second, "chief"),
        lambda: find_run(workspace, third.id),
    ):
        with pytest.raises(UserError, match="deleted"):
            stale()
