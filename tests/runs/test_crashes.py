"""A real server, killed with SIGKILL, and a mock service that counts what it receives."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from decimal import Decimal

import pytest

from flowstudio.language import codec
from tests.support.flows import create, flow
from tests.support.runs import ask, tool
from tests.support.waiting import eventually, run_once


@pytest.fixture
def ann(server):
    return server.add_user("ann", "admin").api


def start(client, definition, given=None, query=""):
    create(client, definition, publish=True)
    return client.post(f"flows/{definition['id']}/runs/{query}", json={"input": given or {}})


def paths(service):
    return [request.path for request in service.received]


def held(service, path):
    """The service answers at this path only once the event is set."""
    release = threading.Event()
    service.routes[path] = lambda handler: (release.wait(90), handler.reply())
    return service.url + path, release


def test_a_timer_keeps_its_first_deadline_and_an_ended_run_stays_as_it_was(server, ann, service):
    steps = [
        tool("a", input={"url": f"{service.url}/a"}, next="pause"),
        {"name": "pause", "kind": "wait", "forMs": 4000, "next": "b"},
        tool("b", input={"url": f"{service.url}/b", "json": {"total": "{{$.total}}"}}),
    ]
    ended = start(ann, flow("quick")).json()
    run = start(ann, flow("f", *steps), {"total": Decimal("250.10")}, "?wait=60").json()
    due = run["waitingFor"][0]["dueAt"]
    server.kill()
    server.start()

    finished = run_once(ann, run["id"], "completed", "failed")
    assert (finished["status"], paths(service)) == ("completed", ["/a", "/b"])
    assert service.received[1].body == b'{"total":250.10}'
    events = ann.get(f"runs/{run['id']}/events/").json()["results"]
    assert [event["until"] for event in events if "until" in event] == [due]
    assert datetime.fromisoformat(finished["finishedAt"]) >= datetime.fromisoformat(due)
    assert ann.get(f"runs/{ended['id']}/").json() == ended


def test_a_kill_during_calls_repeats_the_read_and_never_the_payment(server, ann, service):
    (pay_url, paid), (read_url, read) = held(service, "/pay"), held(service, "/read")
    retry = {"action": "retry"}
    payment = start(ann, flow("pay", tool("pay", input={"url": pay_url}, onFailure=retry))).json()
    reading = start(ann, flow("read", tool("read", input={"url": read_url, "method": "GET"}))).json()
    eventually(lambda: len(service.received) == 2)
    server.kill()
    paid.set()
    read.set()
    server.start()

    assert run_once(ann, payment["id"], "completed", "failed")["error"]["kind"] == "interrupted"
    assert run_once(ann, reading["id"], "completed", "failed")["status"] == "completed"
    assert sorted(paths(service)) == ["/pay", "/read", "/read"]
    assert len({one.headers["Idempotency-Key"] for one in service.received if one.path == "/read"}) == 1
    assert server.command("audit", "verify").returncode == 0


def test_a_call_that_outlasts_its_lease_is_not_taken_for_lost(ann, service):
    url, release = held(service, "/slow")
    steps = [
        {"name": "slow", "steps": [tool("pay", input={"url": url})], "start": "pay"},
        {"name": "clock", "steps": [{"name": "w", "kind": "wait", "forMs": 6500}], "start": "w"},
    ]
    run = start(ann, flow("f", {"name": "both", "kind": "parallel", "branches": steps})).json()
    eventually(lambda: not ann.get(f"runs/{run['id']}/").json()["waitingFor"])
    release.set()
    assert run_once(ann, run["id"], "completed", "failed")["status"] == "completed"
    assert paths(service) == ["/slow"]


def test_a_payment_that_times_out_is_not_retried(ann, service):
    url, release = held(service, "/pay")
    step = tool("pay", input={"url": url}, timeoutMs=1500, onFailure={"action": "retry"})
    run = start(ann, flow("f", step), query="?wait=60").json()
    release.set()
    assert (run["error"]["kind"], len(run["inDoubt"]), run["spend"]["steps"]) == ("timeout", 1, 1)


def test_a_stopping_server_lets_a_call_in_flight_finish(server, ann, service):
    url, release = held(service, "/pay")
    run = start(ann, flow("f", tool("pay", input={"url": url}))).json()
    eventually(lambda: service.received)
    server.process.terminate()
    threading.Timer(1, release.set).start()
    server.process.wait(60)
    server.start()
    assert run_once(ann, run["id"], "completed", "failed")["status"] == "completed"


def test_items_really_run_side_by_side_and_text_arrives_exactly(ann, service):
    texts = ['say "hi"', "a\\b\nc", "nul\0", "Zoë 東京"]
    together = threading.Barrier(len(texts), timeout=60)
    echo = {"Content-Type": "application/json"}
    service.routes["/"] = lambda handler: (together.wait(), handler.reply(200, b'"x\\u0000y"', echo))
    send = tool("send", input={"url": f"{service.url}/", "json": {"text": "<{{$.item}}>"}}, assignTo="got")
    each = {"name": "each", "kind": "map", "over": "$.xs", "steps": [send], "start": "send", "concurrency": 4}
    started = start(ann, flow("f", each | {"assignTo": "all"}), {"xs": texts}, "?wait=60")

    assert (started.status_code, started.json()["status"]) == (201, "completed")
    assert started.headers["Location"] == f"/api/v1/runs/{started.json()['id']}/"
    assert [one["output"]["got"]["body"] for one in started.json()["state"]["all"]] == ["x\0y"] * 4
    assert {codec.loads(one.body)["text"] for one in service.received} == {f"<{text}>" for text in texts}


def test_waiting_for_a_run_gives_up_when_its_time_is_over(ann, service):
    url, release = held(service, "/pay")
    started = start(ann, flow("f", tool("pay", input={"url": url})), query="?wait=0.2")
    release.set()
    assert (started.status_code, started.json()["status"]) == (201, "running")


def test_of_racing_starts_and_answers_exactly_one_wins(server, ann):
    bob = server.add_user("bob", "reviewer").api
    create(ann, flow("f", ask(assignTo="answer"), uniqueBy=["$.n"]), publish=True)

    def begin(n, key):
        return ann.post("flows/f/runs/", json={"input": {"n": n}}, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda key: begin(1, key).status_code, "abcdefgh")) == [201] + [409] * 7
        assert len(set(pool.map(lambda _: begin(2, "same").json()["id"], range(8)))) == 1
        for card in bob.get("checkpoints/").json()["results"]:
            url, run = f"checkpoints/{card['id']}/answer/", f"runs/{card['runId']}/"
            rivals = [(ann, url, "yes"), (bob, url, "no"), (ann, f"{run}cancel/", None)] * 2
            statuses = list(
                pool.map(lambda one: one[0].post(one[1], json={"value": one[2]}).status_code, rivals)
            )
            assert sorted(statuses) == [200] + [409] * 5
            assert ann.get(run).json()["state"].get("answer") == rivals[statuses.index(200)][2]
