"""`http.request` through the real server and its database."""

from tests.support.flows import flow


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
    assert [report["runs"][0]["verdict"] for report in reports] == ["same", "undetermined"]
    assert [one.body for one in service.received] == [rb'{"note":"say \"no\"\\\n"}']
