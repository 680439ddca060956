"""Who gets in, and that a viewer changes nothing."""

import pytest

from govtext_core import Plan, UserError, train
from govtext_core.corpus.corpus import Curation
from govtext_core.workspace import decisions, jobs, service
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import add_corpus, list_corpora
from govtext_core.workspace.runs import add_router, add_run, list_runs
from govtext_core.workspace.sharing import Sharing, check_host
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.desk import BatchRouting
from govtext_core.workspace.tasks.lab import AugmentationTrial
from govtext_core.workspace.tasks.survey import Repeats
from govtext_core.workspace.tasks.training import Training
from govtext_core.workspace.tasks.transcription import Transcription
from tests import samples

LABEL = "department"
CHANGES = {
    "load a file": lambda saved, run: add_corpus(saved.workspace, "more", samples.corpus(2)),
    "add an export": lambda saved, run: append(saved, samples.table(2, seed=1), "viewer"),
    "upload recordings": lambda saved, run: Transcription(name="", model="", language=None).keep(
        saved.workspace, [("call.wav", b"")]
    ),
    "change roles": lambda saved, run: saved.set_roles(saved.roles.model_copy(update={"title": None})),
    "edit words": lambda saved, run: saved.change_curation(lambda _stored: Curation(stop_words=("领导",))),
    "delete a corpus": lambda saved, run: saved.delete(),
    "decide": lambda saved, run: decisions.record(saved, [0], ["环境保护"], "viewer"),
    "take back": lambda saved, run: decisions.undo(saved, [1], "viewer"),
    "train": lambda saved, run: jobs.submit(saved.workspace, Training.named(saved, LABEL, Plan())),
    "train in the lab": lambda saved, run: jobs.submit(
        saved.workspace, AugmentationTrial(corpus_id=saved.id, plan=Plan())
    ),
    "route at the desk": lambda saved, run: jobs.submit(
        saved.workspace, BatchRouting(corpus_id=saved.id, column=LABEL, run_id=run.id, name="", who="viewer")
    ),
    "promote": lambda saved, run: service.promote(saved, LABEL, run, "viewer"),
    "load a model": lambda saved, run: add_router(saved.workspace, "more", run.router),
    "change a policy": lambda saved, run: run.set_router(run.router),
    "rename a model": lambda saved, run: run.rename("mine"),
    "delete a model": lambda saved, run: run.delete(),
}


@pytest.fixture(scope="module")
def viewed(tmp_path_factory):
    saved = add_corpus(Workspace(tmp_path_factory.mktemp("shared")), "letters", samples.corpus(5))
    add_run(saved.workspace, saved.id, "run", train(saved.open()))
    return saved.workspace.for_viewer()


@pytest.fixture(autouse=True)
def no_worker(monkeypatch):
    monkeypatch.setattr(jobs, "wake", lambda workspace, lane: None)


@pytest.mark.parametrize("change", CHANGES)
def test_a_viewer_changes_nothing(viewed, change):
    def contents():
        return {path: path.read_bytes() for path in viewed.folder.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(UserError, match="not change"):
        CHANGES[change](list_corpora(viewed)[0], list_runs(viewed)[0])
    assert contents() == before


def test_a_viewer_may_have_a_chart_computed(viewed):
    assert jobs.submit(viewed, Repeats(corpus_id=list_corpora(viewed)[0].id)).state == jobs.QUEUED


def test_only_a_provider_lets_the_app_listen_beyond_this_computer():
    address = "https://govtext.example.org"
    secrets = dict.fromkeys(("cookie_secret", "client_id", "client_secret"), "x")
    provider = Sharing(auth={"redirect_uri": address, "server_metadata_url": address} | secrets)
    for host in ("0.0.0.0", "::", "", None):
        check_host(host, provider)
        for sharing in (None, Sharing(proxy=address)):
            with pytest.raises(UserError, match="sign-in"):
                check_host(host, sharing)
    user = {"is_logged_in": True, "sub": "17", "email": "analyst@example.org"}
    assert provider.name_of(user | {"email_verified": False}, {}) == "17"
    assert provider.name_of(user | {"is_logged_in": False}, {}) is None


@pytest.mark.parametrize(
    "settings",
    [
        *("editors = [", 'editors = ["*"]', 'proxy = "nowhere"', 'editor = ["*"]'),
        'proxy = "https://example.org"',
        'proxy = "https://example.org"\nproxy_secret = "a long random text"',
    ],
)
def test_a_mistake_in_the_settings_lets_nobody_in(tmp_path, settings):
    (tmp_path / "sharing.toml").write_text(settings)
    with pytest.raises(UserError, match=r"sharing\.toml"):
        Sharing.of(Workspace(tmp_path))
