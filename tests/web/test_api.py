"""The JSON interface, and the guards in front of it."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from courseware.cli import main
from courseware.flow.store import Store
from courseware.view.remote import Server
from courseware.view.source import LocalSource
from courseware.web import guards, sources
from tests.samples import RIGHT
from tests.web.serving import MAIN, TOKEN, serving

API = f"/api/lessons/{MAIN}"


def statuses(answer):
    return {task["id"]: task["status"] for task in answer.json["tasks"]}


def test_a_lesson_from_its_brief_to_a_pass(served):
    first = served.ask(API).json
    assert (first["stage"], first["standing"], "tasks" in first) == ("brief", "not-started", False)
    assert served.send("predict", option="4").json["standing"] == "started"
    work = served.send("visit", stage="work").json
    prompt = "At what price α does T1 overtake T0?"
    assert work["tasks"][0] == {"id": "price-1", "prompt": prompt, "status": "open"}
    for answer in ("1", "2", "2", "3"):
        assert statuses(served.send("check", answers={"price-1": answer}))["price-1"] == "wrong"
    assert served.state().runs == [3]
    assert served.send("hint", task="price-1", rung=0).json["body"]["hints"][0]["text"]
    assert served.send("check", answers=RIGHT).json["standing"] == "passed"
    lessons = {each["id"]: each for each in served.ask("/api/lessons").json["lessons"]}
    assert lessons[MAIN]["progress"]["standing"] == "passed"


def test_a_bad_event_is_named_and_changes_nothing(served):
    served.send("predict", option="4")
    before = served.store.events(MAIN, None)
    for status, body in [
        (409, '{"kind": "predict", "option": "1"}'),
        (409, '{"kind": "hint", "task": "price-1", "rung": 1}'),
        (409, '{"kind": "visit", "stage": "verdict"}'),
        (409, '{"kind": "check", "answers": {"nothing": "1"}}'),
        (409, '{"kind": "check", "answers": {"price-1": "\\ud800"}}'),
        (422, '{"kind": "passed", "assisted": false}'),
        (422, '{"kind": "dealt", "deal": "1"}'),
        (422, '{"kind": "hint", "task": "price-1", "rung": 0, "answer": false}'),
        (422, '{"kind": "hint", "task": "price-1", "rung": true}'),
        (422, '{"kind": "check", "answers": {"price-1": 0.005}}'),
        (422, '{"kind": "check", "answers": {"grid": [["T0"]]}}'),
        (422, '{"kind": "check"}'),
        (422, '{"kind": "visit", "stage": ["work"]}'),
        (422, '{"kind": {}}'),
        (422, "null"),
        (400, ""),
        (400, b"\xff"),
        (400, "[" * 100_000),
        (413, " " * 600_000),
        (413, " " * 20_000_000),
    ]:
        answer = served.ask(API, body)
        assert (answer.status, list(answer.json)) == (status, ["error"]), body[:80]
    assert served.store.events(MAIN, None) == before


def test_a_token_a_lesson_a_host_and_an_origin_are_checked(served):
    for status, path, headers in [
        (401, API, {"Authorization": ""}),  # The cookie is for pages alone.
        (401, API, {"Authorization": f"Bearer {TOKEN}é"}),
        (401, "/api/lessons/nothing", {"Authorization": f"Basic {TOKEN}"}),
        (404, "/api/lessons/nothing", {}),
        (404, "/api/lessons/..%2Flessons%2Fpenguins.toml", {}),
        (400, f"{API}?stage=end", {}),
        (400, API, {"Host": "elsewhere.example"}),
        (400, API, {"Host": "["}),
        (403, API, {"Origin": "http://127.0.0.1:1"}),
        (403, API, {"Origin": "null"}),
        (409, f"{API}?variant=other", {}),
        (409, f"{API}/experiments/0", {}),
    ]:
        answer = served.ask(path, **headers)
        assert (answer.status, list(answer.json)) == (status, ["error"])
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert served.ask(f"{API}/again", "{}").status == 409
    assert served.ask("/", Cookie="").status == served.ask("/join/wrong").status == 401


def test_a_burst_is_allowed_and_a_flood_is_not(served, monkeypatch):
    monkeypatch.setattr(guards, "EACH_SECOND", 0)
    answers = [served.ask(API) for _ in range(guards.BURST + 1)]
    assert [answer.status for answer in answers] == [200] * guards.BURST + [429]
    assert answers[-1].json["error"]


def test_behind_a_proxy_the_cookie_is_for_https_alone():
    with serving(url="https://class.example") as served:
        answer = served.ask(f"/join/{TOKEN}", Host="class.example", Origin="https://class.example")
        assert (answer.status, answer.headers["Location"]) == (303, "/")
        cookie = answer.headers["Set-Cookie"]
        assert re.fullmatch(r"__Host-.*; HttpOnly; .*SameSite=lax; Secure", cookie)
        assert served.ask(API, Origin="http://class.example").status == 403


def test_one_check_sent_many_times_at_once_counts_once(at_work):
    with ThreadPoolExecutor(8) as threads:
        sent = threads.map(lambda _: at_work.send("check", answers={"price-1": "9"}), range(8))
        assert {answer.status for answer in sent} == {200}
    assert at_work.state().runs == [1]


def test_a_slow_experiment_holds_nothing_up(served, monkeypatch):
    began, ended = Event(), Event()
    monkeypatch.setattr(LocalSource, "run", lambda *_: [] if began.set() or ended.wait(20) else 0)
    with ThreadPoolExecutor(12) as threads:
        slow = [threads.submit(served.ask, f"{API}/experiments/0") for _ in range(12)]
        assert began.wait(10)
        assert served.send("predict", option="4").status == 200
        ended.set()
        assert [each.result().json for each in slow] == [[]] * 12


def test_a_source_that_is_dropped_is_made_again(monkeypatch):
    monkeypatch.setattr(sources, "KEPT", 1)
    with serving() as served:
        served.send("predict", option="4")
        served.send("check", answers=RIGHT)
        served.ask(f"{API}/again", "{}")
        served.ask("/api/lessons/cp-tables")
        assert served.ask(API).json["variant"] == "practice-1"


def test_a_fault_is_for_the_log_alone(tmp_path, capfd):
    with serving(store=Store(tmp_path / "folder" / "progress.sqlite")) as served:
        (tmp_path / "folder").write_text("A file is in the way.")
        answer = served.send("predict", option="4")
    assert answer.status == 500
    assert str(tmp_path) not in answer.json["error"]
    assert str(tmp_path) in capfd.readouterr().err


def test_the_command_prints_its_link_at_once_and_logs_none(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSEWARE_HOME", str(tmp_path))
    command = [sys.executable, "-m", "courseware", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            link = server.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:[1-9]\d+/join/[\w-]{43}", link)
            assert Server(link).contents().lessons[0].next
        finally:
            server.send_signal(signal.SIGTERM)
        assert link[-43:] not in json.dumps(server.communicate(timeout=10))
    assert (tmp_path / "serve-token").read_text() == link[-43:]
    assert (tmp_path / "serve-token").stat().st_mode & 0o777 == 0o600


def test_the_command_says_why_it_will_not_start(served, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("COURSEWARE_HOME", str(tmp_path))
    for words, arguments in [
        ("must travel by HTTPS", ["--host", "0.0.0.0"]),
        ("Choose another --port", ["--port", served.port]),
        ("--certificate FILE too", ["--key", "key.pem"]),
        ("PEM certificate", ["--port", 0, "--certificate", tmp_path / "none.pem"]),
    ]:
        assert main(["serve", *map(str, arguments)]) == 2
        printed = capfd.readouterr()
        assert words in printed.err
        assert not printed.out
