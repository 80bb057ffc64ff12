import pytest

from flowstudio.connections.opening import find
from flowstudio.language.failures import StepError
from tests.support.flows import create, flow


def calling(id, connection, **more):
    given = {"url": "pay", "connection": connection}
    return flow(id, {"name": "send", "kind": "tool", "tool": "http.request", "input": given}, **more)


def test_each_limit_holds_by_itself_at_the_call(use, add, admin, service):
    add("bank", service.url)
    callers = [
        ("pay", None),
        ("other", None),
        ("pay", "clerk"),
        ("pay", "intern"),
        ("other", "clerk"),
        (None, None),
    ]

    def allowed(**limits):
        admin.patch("connections/bank/", {"limits": limits})
        before = len(service.received)
        let_in = []
        for flow_id, agent_id in callers:
            try:
                use("http.request", {"url": "/", "connection": "bank"}, flow_id=flow_id, agent_id=agent_id)
                let_in.append((flow_id, agent_id))
            except StepError as error:
                assert error.kind == "unavailable"  # noqa: PT017
        assert len(service.received) == before + len(let_in)
        return let_in

    assert allowed() == callers
    assert allowed(flows=["pay"]) == [("pay", None), ("pay", "clerk"), ("pay", "intern")]
    assert allowed(agents=["clerk"]) == [("pay", None), ("other", None), ("pay", "clerk"), ("other", "clerk")]
    assert allowed(flows=["pay"], agents=[]) == [("pay", None)]
    assert allowed(flows=[]) == []


@pytest.mark.parametrize("name", ["theirs", "a\0b", "x" * 5000])
def test_another_workspaces_connection_is_not_there(api, cast, name):
    api(cast.outsider).post(
        "connections/", {"name": "theirs", "kind": "http", "settings": {"baseUrl": "https://a.example"}}
    )
    assert find(cast.workspace.id, name) is None


def test_a_flow_that_names_a_connection_it_may_not_use_is_not_published(add, api, cast):
    author = api(cast.author)
    add("bank", "https://bank.example", limits={"flows": ["pay"]})
    assert create(author, calling("pay", "bank"), publish=True)["faults"] == []
    [fault] = create(author, calling("other", "bank"))["faults"]
    assert (fault["severity"], fault["step"], fault["at"]) == ("error", "send", "/steps/0/input/connection")
    assert author.post("flows/other/publish/", {"version": 1}).status_code == 422


def test_an_agent_and_a_flow_that_asks_it_are_held_to_the_limits(add, api, cast):
    author = api(cast.author)
    add("model", "https://model.example", "openai-compatible", limits={"flows": ["pay"], "agents": ["clerk"]})
    for id, status in (("clerk", 200), ("intern", 422)):
        agent = {"id": id, "name": id, "instructions": "Help.", "connection": "model", "model": "m"}
        author.post("agents/", {"definition": agent})
        assert author.post(f"agents/{id}/publish/", {"version": 1}).status_code == status
    step = {"name": "ask", "kind": "agent", "agentId": "clerk", "prompt": "Hello"}
    assert create(author, flow("pay", step))["faults"] == []
    assert "may not use" in create(author, flow("other", step))["faults"][0]["message"]


def test_an_import_lists_a_connection_only_while_it_is_missing(add, api, cast):
    author = api(cast.author)
    [missing] = author.post("imports/", calling("pay", "bank")).json()["missing"]
    assert "no connection “bank”" in missing
    add("bank", "https://bank.example")
    assert author.post("imports/", calling("pay2", "bank")).json()["missing"] == []
