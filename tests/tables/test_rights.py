"""Flows and agents get no more from a table than its rights give. `tests/access` has the routes."""

import pytest

from flowstudio.workspaces.actions import add_person
from flowstudio.workspaces.profiles import NewPerson
from tests.support.cast import PASSWORD
from tests.support.crew import asks, says, texts, uses
from tests.support.flows import caller, create, flow, save
from tests.support.tables import rows_step

RAISE = flow("raise", rows_step("add", key="Sales", column="left", amount=1))
READ = flow("read", rows_step("get", key="Sales"))


@pytest.fixture
def other(api, cast):
    return api(
        add_person(cast.workspace, NewPerson(name="other", password=PASSWORD, roles=["author"]), actor=None)
    )


def started(client, id, **more):
    return client.post(f"flows/{id}/runs/", {"input": {}, **more}).json()


def test_another_author_cannot_reach_the_rows_through_a_flow_or_a_test(budgets, other):
    for definition in (RAISE, READ):
        create(other, definition)
        refused = other.post(f"flows/{definition['id']}/publish/", {"version": 1})
        assert [fault["code"] for fault in refused.json()["faults"]] == ["table-not-allowed"]
        assert (
            other.post("check/", {"definition": definition}).json()["workspaceWarnings"][0]["code"]
            == "table-not-allowed"
        )
        assert "may not" in started(other, definition["id"], version=1)["error"]["message"]
    walked = other.post("simulate/", {"definition": READ}).json()
    assert (walked["waitingAt"]["step"], walked["result"]["state"], budgets.balance()) == (
        "get",
        {},
        (100, 0),
    )


def test_a_named_flow_has_the_right_in_its_published_versions(budgets, other):
    create(other, RAISE)
    assert budgets.client.patch(f"{budgets.path}access/", {"editorFlows": ["later"]}).status_code == 422
    budgets.allow(readerFlows=["raise"])
    assert other.post("flows/raise/publish/", {"version": 1}).status_code == 422
    budgets.allow(editorFlows=["raise"])
    assert other.post("flows/raise/publish/", {"version": 1}).status_code == 200
    create(other, caller("outer", "raise"), publish=True)
    assert [started(other, id)["status"] for id in ("raise", "outer")] == ["completed", "completed"]
    save(other, flow("raise", rows_step("add", key="Sales", column="left", amount=1000)))
    assert (started(other, "raise", version=2)["status"], budgets.balance()) == ("failed", (102, 0))
    assert budgets.allow(editorFlows=[])["breaks"] == [
        "The published flow “Raise” may not change this table, so it will fail."
    ]
    assert started(other, "outer")["error"]["kind"] == "child"


def test_a_table_that_only_flows_may_change(budgets, api, cast):
    author, admin = budgets.client, api(cast.admin)
    create(author, RAISE, publish=True)
    create(author, RAISE | {"id": "sneak"}, publish=True)
    budgets.allow(onlyFlows=True, editorFlows=["raise"])
    for client in (author, admin):
        assert client.patch(budgets.at("Sales"), {"values": {"left": 5}, "revision": 1}).status_code == 403
    assert [started(author, id)["status"] for id in ("raise", "sneak")] == ["completed", "failed"]
    for opening in ({"onlyFlows": False}, {"editorFlows": ["raise", "sneak"]}):
        assert author.patch(f"{budgets.path}access/", opening).status_code == 403
    assert budgets.change("Sales", left=5).status_code == 403
    assert budgets.allow(admin, onlyFlows=False)["mayEdit"]


def test_an_agent_reaches_only_the_tables_that_name_it(crew, budgets):
    crew.agent(tools=["rows.get", "rows.add"])
    row = {"table": "budgets", "key": "Sales"}
    calls = uses(("rows.get", row), ("rows.add", row | {"column": "left", "amount": 1}))
    agent_id, seen = asks()["agentId"], []
    crew.runs.publish(flow("job", asks()))
    for rights in ({}, {"readerAgents": [agent_id]}, {"editorAgents": [agent_id]}):
        budgets.allow(**rights)
        crew.script(calls, says("Done."))
        crew.run = crew.runs.start("job")
        crew.talk(crew.runs.work())
        assert crew.state["status"] == "completed"
        seen.append(('"team":"Sales"' in " ".join(texts(crew.requests[-1])), budgets.balance()[0]))
    assert seen == [(False, 100), (True, 100), (True, 101)]
