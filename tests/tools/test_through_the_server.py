"""`http.request` through the real server and its database."""

import socket
import threading

from tests.support.flows import create, flow
from tests.support.runs import tool
from tests.support.waiting import run_once


def paying(url, **sent):
    given = {"url": url, "method": "POST", "json": {"note": "{{$.note}}", **sent}}
    return flow(
        "pay",
        {
            "name": "send",
            "kind": "tool",
            "tool": "http.request",
            "input": given,
            "assignTo": "reply",
            "next": "end",
        },
        {"name": "end", "kind": "done", "output": "{{$.reply.body}}"},
    )


def test_a_reply_with_a_nul_is_stored_and_a_replay_calls_nobody(server, service):
    client, url = server.add_user("ann", "author").api, service.on("/pay", body=b"a\0b")
    client.post("flows/", json={"definition": paying(url)})
    client.post("flows/pay/publish/", json={"version": 1})
    run = client.post("flows/pay/runs/?wait=30", json={"input": {"note": 'say "no"\\\n'}}).json()
    assert (run["status"], run["output"]) == ("completed", "a\0b")

    client.post("flows/pay/versions/", json={"definition": paying(url, urgent=True), "baseVersion": 1})
    reports = [client.post("flows/pay/replay/", json={"version": number}).json() for number in (1, 2)]
    assert [report["runs"][0]["verdict"] for report in reports] == ["same", "different"]
    assert [one.body for one in service.received] == [rb'{"note":"say \"no\"\\\n"}']


def test_a_payment_that_never_left_is_not_in_doubt_and_one_that_left_is(server, service):
    client = server.add_user("ann", "admin").api
    service.routes["/token"] = service.routes["/hang"] = lambda _: threading.Event().wait(600)
    sign_in = {"signIn": "oauth-client", "tokenUrl": f"{service.url}/token", "clientId": "us"}
    bank = {"settings": {"baseUrl": service.url, **sign_in}, "secrets": {"clientSecret": "hush-hush"}}
    assert client.post("connections/", json={"name": "bank", "kind": "http", **bank}).status_code == 201

    def start(id, **given):
        create(client, flow(id, tool("pay", input=given, timeoutMs=4_000)), publish=True)
        return client.post(f"flows/{id}/runs/", json={}).json()["id"]

    run_once(client, start("loading-libraries", url=service.url), "completed", "failed")
    with socket.create_server(("127.0.0.1", 0)) as silent:  # it never answers the TLS handshake
        started = [
            start("connecting", url=f"https://127.0.0.1:{silent.getsockname()[1]}/pay"),
            start("signing-in", url="/pay", connection="bank"),
            start("sent", url=f"{service.url}/hang"),
        ]
        ended = [run_once(client, run, "failed") for run in started]
    assert [(run["error"]["kind"], len(run["inDoubt"])) for run in ended] == [
        ("step-failed", 0),
        ("step-failed", 0),
        ("timeout", 1),
    ]
    assert "Nothing was sent" in ended[0]["error"]["message"]


def test_a_payment_answered_500_is_not_retried_and_a_person_resends_it_under_its_key(server, service):
    client, url = server.add_user("ann", "author").api, service.on("/pay", 500)
    create(client, flow("pay", tool("pay", input={"url": url}, onFailure={"action": "retry"})), publish=True)
    run = run_once(client, client.post("flows/pay/runs/", json={}).json()["id"], "failed")
    assert (client.post(f"runs/{run['id']}/retry/", json={}).status_code, len(service.received)) == (422, 1)

    decisions = {call["id"]: {"send": True} for call in run["inDoubt"]}
    retry = client.post(f"runs/{run['id']}/retry/", json={"decisions": decisions}).json()
    run_once(client, retry["id"], "failed")
    first, second = (request.headers["Idempotency-Key"] for request in service.received)
    assert first == second
