"""A real server and socket, against a provider's wire format."""

import threading
from decimal import Decimal

from flowstudio.language import codec
from tests.live.test_socket import socket
from tests.support.crew import asks, publish
from tests.support.definitions import an_agent
from tests.support.flows import create, flow
from tests.support.model_server import KEY, calls, says
from tests.support.waiting import eventually, run_once

PRICES = {"inputPerMillion": 100, "outputPerMillion": 500}


def read(client, path):
    return codec.loads(client.get(path).content)


def test_an_agent_streams_pays_once_through_a_kill_and_can_be_stopped_or_timed_out(server, model, service):
    ann, mia = server.add_user("ann", "admin"), server.add_user("mia", "member")
    tools = {"tools": ["http.request"], "needsApproval": ["http.request"]}
    publish(ann.api, "agent", an_agent("clerk", prices=PRICES, **tools))
    create(ann.api, flow("job", asks(output=[{"name": "paid", "type": "boolean"}])), publish=True)

    def start(flow_id="job", by=ann):
        return by.api.post(f"flows/{flow_id}/runs/", {"input": {}}).json()["id"]

    error = run_once(ann.api, start(), "failed")["error"]
    assert error["kind"] == "unavailable"
    assert "An admin can add one on the Connections page" in error["message"]
    assert ann.api.post("connections/", model.connection(name="ai")).status_code == 201

    hold = threading.Event()
    pay = ("http.request", {"url": service.on("/pay"), "method": "POST"})
    model.script(calls(pay), says(["{ ", "lost"], hold=hold), says({"paid": True}))
    run = start(by=mia)
    with socket(server, ann) as author, socket(server, mia) as starter:
        for one in (author, starter):
            one.send(subscribe="run", id=run)
            one.until_run("waiting")
        [card] = ann.api.get("checkpoints/?status=open").json()["results"]
        ann.api.post(f"checkpoints/{card['id']}/answer/", {"value": "Approve"})
        piece = next(message for message in iter(author.next, None) if message["type"] == "text")
        assert (piece["step"], piece["offset"], piece["text"].strip()) == ("ask", 0, "{")
        starter.send(subscribe="nothing")
        kinds = iter(lambda: starter.next()["type"], "error")
        assert set(kinds) == {"run"}
    server.kill()
    server.start()
    assert run_once(ann.api, run, "completed", "failed")["state"] == {"ask": {"paid": True}}
    assert (len(service.received), model.received[1].texts) == (1, model.received[2].texts)
    assert read(ann.api, f"runs/{run}/")["spend"] == {"steps": 2, "costMinorUnits": Decimal("0.007")}
    assert KEY not in ann.api.get(f"runs/{run}/events/").text + server.log

    model.script(says("Half a reply", hold=hold), says("Another half", hold=hold))
    run = start()
    eventually(lambda: len(model.holds) == 2)
    assert ann.api.post(f"runs/{run}/messages/", {"step": "ask", "mode": "stop"}).status_code == 202
    create(ann.api, flow("hasty", asks(timeoutMs=300)), publish=True)
    for one, kind in ((run, "cancelled"), (start("hasty"), "timeout")):
        assert run_once(ann.api, one, "failed")["error"]["kind"] == kind
    # The provider still holds the reply, so only a cancelled call can have been recorded.
    eventually(lambda: "late-result" in ann.api.get(f"runs/{run}/events/").text)
    [transcript] = read(ann.api, f"runs/{run}/transcripts/")["results"]
    assert (transcript["status"], len(transcript["messages"])) == ("stopped", 1)
