"""Connections through the real server."""

from tests.support.flows import caller, flow

TOKEN = "bank-secret-0123456789"


def run_of(client, definition, **given):
    assert client.post("flows/", json={"definition": definition}).json()["faults"] == []
    client.post(f"flows/{definition['id']}/publish/", json={"version": 1})
    return client.post(f"flows/{definition['id']}/runs/?wait=60", json={"input": given}).json()


def using(id, tool, given, **more):
    step = {"name": "use", "kind": "tool", "tool": tool, "input": given, "assignTo": "reply", "next": "end"}
    return flow(id, step, {"name": "end", "kind": "done", "output": "{{$.reply.body}}"}, **more)


def test_runs_keep_to_limits_store_no_secret_and_call_flowstudios_own_api(server, service):
    ann = server.add_user("ann", "admin")
    client = ann.api
    service.routes["/echo"] = lambda one: one.reply(body=one.headers["X-Key"].encode())
    bank = {
        "name": "bank",
        "kind": "http",
        "settings": {"baseUrl": service.url},
        "limits": {"flows": ["pay", "outer"]},
    }
    client.post("connections/", json=bank | {"secrets": {"headers": {"X-Key": TOKEN}}})

    by_name = {"url": "echo", "connection": "{{$.via}}"}
    form = [{"name": "via", "type": "text"}]
    assert (
        run_of(client, using("pay", "http.request", by_name, input=form), via="bank")["output"] == "[secret]"
    )
    refused = run_of(client, using("other", "http.request", by_name, input=form), via="bank")
    assert (refused["error"]["kind"], "may not use" in refused["error"]["message"]) == ("unavailable", True)
    # The limit is on the flow that holds the step, whichever flow called it.
    assert run_of(client, caller("outer", "other", input={"via": "bank"}))["status"] == "failed"
    assert run_of(client, caller("any", "pay", input={"via": "bank"}))["status"] == "completed"
    assert len(service.received) == 2

    settings = {"baseUrl": server.url, "descriptionUrl": f"{server.url}/api/v1/schema/"}
    own = {"name": "self", "kind": "openapi", "settings": settings}
    added = client.post(
        "connections/", json=own | {"secrets": {"headers": {"Authorization": f"Bearer {ann.token}"}}}
    )
    assert added.status_code == 201, added.text
    assert run_of(client, using("who", "self/me_retrieve", {}))["output"]["name"] == "ann"
    start = {"id": "who", "wait": 60, "body": {"input": {}}}
    assert run_of(client, using("start", "self/flows_runs_create", start))["output"]["flowId"] == "who"

    receipt = client.post("files/", files={"file": ("receipt.pdf", b"%PDF\xff")}).json()["id"]
    form = [{"name": "receipt", "type": "file"}]
    upload = using("upload", "self/files_create", {"body": {"file": "{{$.receipt}}"}}, input=form)
    copy = run_of(client, upload, receipt=receipt)["output"]["id"]
    fetched = run_of(client, using("fetch", "self/files_content_retrieve", {"id": copy}))["output"]
    assert client.get(f"files/{fetched}/").json()["name"] == "receipt.pdf"
    assert client.get(f"files/{fetched}/content/").content == b"%PDF\xff"

    stored = b"".join(file.read_bytes() for file in server.data_dir.rglob("*") if file.is_file())
    assert TOKEN.encode() not in stored
