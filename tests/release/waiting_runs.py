"""An installation with a run waiting on each kind of thing: how it is made, and how it is finished."""

import json
import shutil
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.support.flows import create, flow, save
from tests.support.model_server import calls, says
from tests.support.waiting import eventually, run_once

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
SECRET = "Bearer the-banks-own-secret"
LINES = b"item,amount\nlamp,12.50\n"
# The mocks have new ports each time, so the kept data name these instead.
STAND_INS = "http://service.invalid", "http://model.invalid"
# Long enough to be waiting when the server is killed, and over whenever the data are opened again.
SOON_MS = 20_000
YEARLY = {"kind": "schedule", "cron": "0 9 1 1 *", "timezone": "Europe/Berlin"}
INVOICE = {"input": {"number": "Straße–1", "total": 12480.5}}
KEY = {"Idempotency-Key": "first"}


def request(name, url, method="POST", **more):
    sent = {"connection": "bank", "url": url, "method": method} | more.pop("input", {})
    return {"name": name, "kind": "tool", "tool": "http.request", "input": sent} | more


def paying(id, *steps, sent=None, **more):
    chain = [*steps, request("pay", f"/pay/{id}", input={"json": sent or {}})]
    linked = [step | {"next": after["name"]} for step, after in zip(steps, chain[1:], strict=True)]
    return flow(id, *linked, chain[-1], **more)


def card(**more):
    return {"name": "ask", "kind": "checkpoint", "question": "Pay?", "options": ["Approve", "Reject"]} | more


def _flows():
    read = {"name": "read", "kind": "tool", "tool": "table.read", "input": {"file": "{{$.lines}}"}}
    form = [{"name": "amount", "type": "number"}, {"name": "lines", "type": "file"}]
    sent = {"amount": "{{$.amount}}", "rows": "{{$.rows}}"}
    each = {"name": "each", "kind": "map", "over": "$.items", "concurrency": 2, "start": "ask"}
    body = [card(next="pay-item"), request("pay-item", "/pay/item-{{$.item}}")]
    signal = {"name": "wait", "kind": "wait", "forSignal": "go", "assignTo": "heard"}
    retry = {"action": "retry", "backoffMs": SOON_MS}
    return [
        flow(
            "child",
            card(assignTo="said", next="end"),
            {"name": "end", "kind": "done", "output": "{{$.said}}"},
        ),
        paying("card", card(reads=["$.lines"]), read | {"assignTo": "rows"}, sent=sent, input=form),
        paying("signal", signal, sent={"heard": "{{$.heard}}"}),
        paying("map", each | {"steps": body}),
        paying(
            "subflow",
            {"name": "call", "kind": "subflow", "flowId": "child", "assignTo": "said"},
            sent={"said": "{{$.said}}"},
        ),
        paying("agent", {"name": "think", "kind": "agent", "agentId": "clerk", "prompt": "Pay the bill."}),
        paying("safe-call", request("look", "/slow", "GET", timeoutMs=600_000)),
        paying("unsafe-call", request("send", "/slow", timeoutMs=600_000)),
        paying("back-off", request("look", "/flaky", "GET", onFailure=retry)),
        paying("timer", {"name": "wait", "kind": "wait", "forMs": SOON_MS}),
        paying("deadline", card(timeoutMs=SOON_MS, default="Approve")),
    ]


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def make(server, service, model):
    """Kills the server with the runs waiting. Gives the facts that `finish` needs."""
    ann = server.add_user("ann", "admin")  # the command's token never expires
    api, requester = ann.api, server.add_user("mia", "member").api  # nobody may approve their own agent
    server.start()
    bank = {"settings": {"baseUrl": service.url}, "secrets": {"headers": {"Authorization": SECRET}}}
    ok(api.post("connections/", {"name": "bank", "kind": "http", **bank}))
    ok(api.post("connections/", model.connection(name="ai")))
    tools = {"tools": ["http.request"], "needsApproval": ["http.request"]}
    clerk = {
        "id": "clerk",
        "name": "Clerk",
        "instructions": "Help.",
        "connection": "ai",
        "model": "m",
        **tools,
    }
    ok(api.post("agents/", {"definition": clerk}))
    ok(api.post("agents/clerk/publish/", {"version": 1}))
    child, *flows = _flows()
    for definition in (child, *flows, flow("hooked"), flow("once", uniqueBy=["$.number", "$.total"])):
        create(api, definition, publish=True)
    ok(api.post("flows/once/runs/", INVOICE, headers=KEY))
    hook = ok(api.post("flows/hooked/triggers/", {"kind": "webhook"}))["url"].partition("/api/v1/")[2]
    run_once(api, ok(api.post(hook, {}))["id"], "completed")
    file = ok(api.post("files/", files={"file": ("lines.csv", LINES)}))["id"]
    schedule = ok(api.post("flows/hooked/triggers/", YEARLY))["id"]
    # Enough records for the log's index to have a block, whose form is stored too.
    for _ in range(100 - ok(api.get("audit/"))["results"][0]["seq"]):
        ok(api.post("audit/verify/"))
    with closing(sqlite3.connect(server.data_dir / "flowstudio.sqlite3")) as database:
        eventually(lambda: database.execute("SELECT 1 FROM audit_auditblock").fetchall())

    service.routes["/slow"] = lambda _: threading.Event().wait(600)
    service.on("/flaky", 503)
    model.script(calls(("http.request", {"connection": "bank", "url": "/pay/by-agent", "method": "POST"})))
    inputs = {"card": {"amount": 9007199254740993, "lines": file}, "map": {"items": ["a", "b"]}}
    runs = {}
    for id in (definition["id"] for definition in flows):
        starter = requester if id == "agent" else api
        runs[id] = ok(starter.post(f"flows/{id}/runs/", {"input": inputs.get(id, {})}))["id"]
        if not id.endswith("-call"):
            run_once(api, runs[id], "waiting")
        if id == "card":
            save(api, paying("card", card(question="Really pay?")), publish=True)
    eventually(lambda: len(service.received) >= 3)
    server.kill()
    assert sorted(one.path for one in service.received) == ["/flaky", "/slow", "/slow"], "A run went on."
    return {"token": ann.token, "file": file, "hook": hook, "schedule": schedule, "runs": runs}


def readdress(data_dir, old, new):
    """Before the server starts, since calls that were in flight are sent again at once."""
    with closing(sqlite3.connect(data_dir / "flowstudio.sqlite3")) as database, database:
        for pair in zip(old, new, strict=True):
            database.execute("UPDATE connections_connection SET settings = replace(settings, ?, ?)", pair)


def copy_of(release, data_dir, service, model):
    shutil.copytree(release / "data", data_dir)
    readdress(data_dir, STAND_INS, (service.url, model.url))


def finish(release, server, service, model):
    facts = json.loads((release / "facts.json").read_text())
    api, runs = server.client(facts["token"]), facts["runs"]
    model.script(says("Paid."))
    server.start()

    run_once(api, runs["deadline"], "completed")
    cards = ok(api.get("checkpoints/?status=open"))["results"]
    waiting = Counter(name for name, run in runs.items() for one in cards if one["runId"] == run)
    assert waiting == {"card": 1, "map": 2, "subflow": 1, "agent": 1}
    for one in cards:
        ok(api.post(f"checkpoints/{one['id']}/answer/", {"value": "Approve"}))
    ok(api.post(f"runs/{runs['signal']}/signals/go/", "now"))
    [doubt] = run_once(api, runs["unsafe-call"], "failed")["inDoubt"]
    decisions = {"decisions": {doubt["id"]: {"result": {}}}}
    runs["unsafe-call"] = ok(api.post(f"runs/{runs['unsafe-call']}/retry/", decisions))["id"]
    runs["hooked"] = ok(api.post(facts["hook"], {}))["id"]

    endings = {name: run_once(api, run, "completed", "failed")["error"] for name, run in runs.items()}
    assert endings == dict.fromkeys(runs)
    paid = [*runs.keys() - {"hooked"}, "item-a", "item-b", "by-agent"]
    expected = [("GET", "/flaky"), ("GET", "/slow"), *(("POST", f"/pay/{name}") for name in paid)]
    assert sorted((one.method, one.path) for one in service.received) == sorted(expected)
    assert {one.headers["Authorization"] for one in service.received} == {SECRET}
    bodies = {one.path: one.body and json.loads(one.body) for one in service.received}
    assert bodies["/pay/card"] == {"amount": 9007199254740993, "rows": [{"item": "lamp", "amount": 12.5}]}
    assert (bodies["/pay/signal"], bodies["/pay/subflow"]) == ({"heard": "now"}, {"said": "Approve"})
    assert any("Pay the bill." in text for text in model.received[0].texts)

    assert [one["version"] for one in ok(api.get("flows/card/versions/"))["results"]] == [2, 1]
    assert api.get(f"files/{facts['file']}/content/").content == LINES
    upcoming = f"triggers/{facts['schedule']}/upcoming/?after=2030-06-01T00:00:00Z&count=1"
    assert ok(api.get(upcoming))["times"] == ["2031-01-01T08:00:00.000Z"]
    assert [one["target"] for one in ok(api.get("audit/?q=published+clerk"))["results"]] == ["clerk"]
    [once] = ok(api.get("runs/?q=straße+12480.5"))["results"]
    assert api.post("flows/once/runs/", INVOICE).json()["runId"] == once["id"]
    assert ok(api.post("flows/once/runs/", INVOICE, headers=KEY))["id"] == once["id"]
    [row] = ok(api.get("flows/once/register/"))["results"]
    assert (row["number"], row["runId"], row["status"]) == (1, once["id"], "completed")
    ok(api.patch("flows/once/register/values/", {"picked": ["$.total"]}))
    assert ok(api.get("flows/once/register/"))["totals"] == {"total": 12480.5}
    create(api, flow("new"), publish=True)  # its id comes from a sequence
    assert ok(api.post("audit/verify/"))["intact"]
