import socket
import subprocess
import sys

import httpx
import pytest
from fastapi.testclient import TestClient

from govtext_core import api
from govtext_core.i18n import UserError
from govtext_core.paths import ROOT
from govtext_core.routing.router import Router
from govtext_core.routing.storage import save_router
from govtext_core.training.run import train
from tests import samples

TOKEN = "a-token-for-this-test"
BUS = {"title": "公交线路", "body": "我们发现附近公交班次站台司机情况希望处理"}


@pytest.fixture(scope="module")
def router():
    return train(samples.corpus()).router


@pytest.fixture
def client(router):
    return TestClient(api.create_app(router, None), "http://127.0.0.1")


def test_it_says_what_the_desk_says(client, router):
    messages = samples.corpus(3, seed=1).messages[["title", "body"]]
    batch = messages.assign(id=messages.index).to_dict("records")
    answers = client.post("/route/batch", json={"messages": batch}).json()["suggestions"]
    for answer, (row, said) in zip(answers, router.route(messages).iterrows(), strict=True):
        assert [one["name"] for one in answer["departments"]] == said[
            ["predicted", "second", "third"]
        ].tolist()
        assert answer["departments"][0]["confidence"] == said["confidence"]
        assert (answer["id"], answer["decision"]) == (row, said["decision"])
        assert " ".join(answer["keywords"]) == said["keywords"] != ""
    assert client.post("/route", json=batch[0]).json() == answers[0]


def test_an_answer_holds_no_text_but_the_classes_and_the_messages_own_words(client):
    answer = client.post("/route", json=BUS).json()
    assert set(answer) == {"id", "departments", "decision", "keywords", "urgent_words"}
    assert all(word in BUS["title"] + BUS["body"] for word in answer["keywords"])


def test_empty_input_is_held(client):
    assert client.post("/route", json={"body": " "}).json()["decision"] == "hold"
    assert client.post("/route/batch", json={"messages": []}).json() == {"suggestions": []}


@pytest.mark.parametrize(
    "content",
    [
        '{"title": "secret"}',
        '{"body": ["secret"]}',
        '{"body": "secret", "titel": "x"}',
        '{"body": "secret \\ud800"}',
        '{"body": "secret", "\\ud800": 1}',
        '{"body": "secret',
        '{"body": "' + "secret" * api.MAX_BODY + '"}',
    ],
    ids=range(7),
)
def test_bad_input_gets_one_sentence_that_does_not_repeat_it(client, content):
    answer = client.post("/route", content=content, headers={"content-type": "application/json"})
    assert answer.status_code == 422
    assert "secret" not in answer.json()["detail"].lower()


def test_limits(client):
    assert client.post("/route/batch", json={"messages": [BUS] * (api.MAX_BATCH + 1)}).status_code == 422
    chunks = (b" " * api.MAX_REQUEST_BYTES for _ in range(2))  # sent with no length
    assert (
        client.post("/route", content=chunks, headers={"content-type": "application/json"}).status_code == 413
    )


def test_with_no_token_only_this_computers_names_are_answered(client):
    hosts = ["localhost:8000", "[::1]:8000", "petitions.example"]
    assert [client.get("/health", headers={"host": host}).status_code for host in hosts] == [200, 200, 400]


def test_a_token_guards_all_but_the_health_check_and_the_description(router):
    client = TestClient(api.create_app(router, TOKEN))
    for header, status in [
        (b"", 401),
        (b"Bearer wrong", 401),
        (b"Bearer \xe9", 401),
        (f"Bearer {TOKEN}", 200),
    ]:
        headers = {"authorization": header}
        assert client.post("/route", json=BUS, headers=headers).status_code == status
        assert client.post("/route/batch", json={"messages": []}, headers=headers).status_code == status
        assert client.get("/departments", headers=headers).status_code == status
    assert client.get("/health").json() == {"status": "ok"}
    assert set(client.get("/openapi.json").json()["paths"]) == {
        "/health",
        "/departments",
        "/inputs",
        "/route",
        "/route/batch",
    }
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", None), ("", ""), ("127.0.0.1", "short")])
def test_another_address_needs_a_token_and_a_token_must_be_long(router, monkeypatch, host, token):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it began to listen"))
    with pytest.raises(UserError, match="token"):
        api.serve(router, host, 0, token)


def test_a_port_in_use_is_told_in_a_sentence(router):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="cannot be opened"):
        api.serve(router, "127.0.0.1", taken.getsockname()[1], None)


def test_a_fault_is_logged_without_the_message(client, monkeypatch, capsys):
    monkeypatch.setattr(Router, "route", lambda self, messages: int(messages.at[0, "body"]))
    assert client.post("/route", json=BUS).status_code == 500
    log = capsys.readouterr().err
    assert "ValueError" in log and BUS["body"] not in log


def test_the_real_server_answers_logs_no_request_and_stops_despite_a_stalled_one(router, tmp_path):
    save_router(router, tmp_path / "model")
    program = (
        "import sys, pathlib; from govtext_core import api; from govtext_core.routing import storage;"
        "api.serve(storage.load_router(pathlib.Path(sys.argv[1])), '127.0.0.1', 0, None)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path / "model"], cwd=ROOT, **pipes) as server:
        try:
            address = server.stdout.readline().split()[2].rstrip(";")
            answer = httpx.post(f"{address}/route?note=secret", json=BUS, trust_env=False, timeout=30)
            with socket.create_connection(("127.0.0.1", httpx.URL(address).port)) as stalled:
                stalled.sendall(b"POST /route HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
                httpx.get(f"{address}/health", trust_env=False)  # by now the server has taken it up
                server.terminate()
                server.wait(30)
        finally:
            server.kill()
        log = server.stdout.read()
    assert "secret" not in log and "/route" not in log
    assert answer.json()["departments"][0]["name"] == "交通运输"
