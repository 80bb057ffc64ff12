from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.flows import create, flow
from tests.support.runs import ask, tool


def test_whoever_knows_the_address_cannot_approve_its_runs(triggers, api, cast):
    triggers.free(ask(excludeStarter=True))
    admin, hook = api(cast.admin), triggers.add("webhook")
    path = f"triggers/{hook['id']}/"
    assert [api(one).get(path).json()["url"] for one in (cast.admin, cast.auditor)] == [None, None]
    assert admin.patch(path, {"signingSecret": None}).status_code == 409

    taken = admin.post(f"{path}renew/").json()
    assert (triggers.send(hook).status_code, triggers.get(hook)["url"]) == (404, None)
    assert triggers.send(taken).json()["startedBy"] == "Webhook (set up by admin)"
    [card] = triggers.runs.cards()
    assert triggers.runs.cards(cast.admin) == []
    assert triggers.runs.answer(card, "yes", cast.admin).status_code in (403, 404)
    assert triggers.runs.answer(card, "yes").status_code == 200


def test_a_trigger_stops_when_its_author_may_no_longer_start_the_flow(triggers, api, cast):
    triggers.free()
    admin, hook = api(cast.admin), triggers.add("webhook")
    assert (
        admin.patch("flows/order/access/", {"startLimit": "groups", "startGroups": ["finance"]}).status_code
        == 200
    )
    assert (triggers.send(hook).status_code, triggers.ask_for("webhook").status_code) == (403, 403)
    admin.patch("flows/order/access/", {"startLimit": "anyone"})
    assert triggers.send(hook).status_code == 201
    admin.patch("people/author/", {"active": False})
    assert triggers.send(hook).status_code == 403
    assert "removed" in admin.get(f"triggers/{hook['id']}/").json()["obstacle"]


def test_an_unpublished_flow_is_not_started(triggers):
    create(triggers.author, flow("order"))
    hook = triggers.add("webhook")
    assert (hook["obstacle"], triggers.send(hook).status_code) == (
        "This flow has not been published yet.",
        409,
    )


def test_every_change_takes_effect_and_is_audited(triggers, api, cast):
    triggers.free()
    hook = triggers.add("webhook")
    path = f"triggers/{hook['id']}/"
    for change, status in [({"paused": True}, 409), ({"paused": False}, 201), ({"keyField": "id"}, 422)]:
        assert triggers.author.patch(path, change).status_code == 200
        assert triggers.send(hook).status_code == status
    renewed = triggers.author.post(f"{path}renew/").json()
    assert triggers.author.delete(path).status_code == 204
    assert triggers.send(renewed).status_code == 404
    records = api(cast.auditor).get("audit/").json()["results"][::-1]
    entries = [one["action"].removeprefix("trigger.") for one in records if one["target"] == hook["id"]]
    assert entries == ["created", "paused", "resumed", "changed", "renewed", "deleted"]
    [start] = [one for one in records if one["action"] == "run.started"]
    assert (start["actor"], start["details"]["trigger"]) == ("Webhook (set up by author)", hook["id"])


def test_the_server_waits_for_results_and_starts_one_run_for_rival_repeats(server, service):
    ann = server.add_user("ann", "admin").api
    call = tool("call", input={"url": service.on("/"), "method": "GET"}, next="end")
    definition = flow("order", call, {"name": "end", "kind": "done", "message": "Done."})
    ann.post("flows/", json={"definition": definition}).raise_for_status()
    ann.post("flows/order/publish/", json={"version": 1}).raise_for_status()
    plain, waiting, form = (
        ann.post("flows/order/triggers/", json=new).json()["url"]
        for new in ({"kind": "webhook"}, {"kind": "webhook", "waitSeconds": 60}, {"kind": "form"})
    )
    with httpx.Client(timeout=90, trust_env=False) as sender, ThreadPoolExecutor(6) as pool:
        assert sender.post(plain).json()["status"] == "running"
        for url in (f"{plain}?wait=60", waiting):
            reply = sender.post(url, json={"secret": "kept inside"})
            assert (reply.status_code, reply.json()["message"]) == (201, "Done.")
            assert "state" not in reply.json()
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        assert sender.post(f"{form.replace('/forms/', '/api/v1/forms/')}?wait=60").json() == {
            "message": "Done."
        }
        repeats = pool.map(
            lambda _: sender.post(plain, headers={"Idempotency-Key": "1"}).json()["id"], range(6)
        )
        assert len(set(repeats)) == 1
    assert server.command("audit", "verify").returncode == 0
