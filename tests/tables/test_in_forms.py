"""A form's choices and look-ups from a table."""

import pytest

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.tools.registry import signatures
from tests.support.flows import flow
from tests.support.runs import ask
from tests.support.tables import TableClient, purchase, rows_step

SUPPLIERS = {
    "id": "suppliers",
    "name": "Suppliers",
    "key": "number",
    "columns": [
        {"name": "number", "type": "number"},
        {"name": "name", "type": "text"},
        {"name": "account", "type": "text"},
        {"name": "active", "type": "boolean"},
    ],
}
CHOICES = {"table": "suppliers", "show": ["name"], "where": [{"column": "active", "value": True}]}
SUPPLIER = {"name": "supplier", "type": "choice", "fromTable": CHOICES}
TEAM = {"name": "team", "type": "choice", "fromTable": {"table": "budgets"}}
END = {"name": "end", "kind": "done"}


def left(key="{{$.team}}", **more):
    look_up = {"table": "budgets", "key": key, "column": "left"}
    return {"name": "left", "type": "number", "currency": "EUR", "lookUp": look_up} | more


@pytest.fixture
def suppliers(api, cast):
    rows = [(1, "Acme", "SECRET1", True), (2, "Acme Two", "SECRET2", False), (3, "Bolt", "SECRET3", True)]
    names = [column["name"] for column in SUPPLIERS["columns"]]
    return TableClient(api(cast.author), SUPPLIERS, *(dict(zip(names, row, strict=True)) for row in rows))


def search(client, path, text, at="/supplier", **more):
    return client.post(path, {"search": {"at": at, "text": text}, **more})


def found(client, path, text):
    return [(option["value"], *option["details"]) for option in search(client, path, text).json()["options"]]


def refusal(client, flow_id, **given):
    reply = client.post(f"flows/{flow_id}/runs/", {"input": given})
    assert reply.status_code == 422, reply.content
    return reply.json()["faults"][0]["message"]


def test_a_requester_and_a_visitor_find_only_the_offered_rows_by_the_shown_columns(
    runs, suppliers, api, cast
):
    runs.publish(flow("order", END, input=[SUPPLIER, {"name": "note", "type": "text", "required": False}]))
    trigger = runs.author.post("flows/order/triggers/", {"kind": "form"}).json()
    public = trigger["url"].replace("/forms/", "/api/v1/forms/")
    for client, path in ((api(cast.member), "flows/order/form/check/"), (api(None), f"{public}check/")):
        assert found(client, path, "") == [("1", "Acme"), ("3", "Bolt")]
        assert found(client, path, "acm") == [("1", "Acme")]
        assert found(client, path, "SECRET1") == found(client, path, "2") == []
        assert search(client, path, "", at="/note").status_code == 422
    assert api(cast.member).get("tables/suppliers/rows/").status_code == 404
    blocked, unknown = (api(None).post(public, {"input": {"supplier": key}}).json() for key in (2, 9))
    assert blocked["detail"].replace("2", "9") == unknown["detail"]
    assert "must be one of the choices" in unknown["detail"]
    assert any("reads a table" in warning for warning in trigger["warnings"])


def test_the_chosen_row_can_be_looked_up_by_a_step(runs, suppliers, cast):
    several = SUPPLIER | {"name": "others", "several": True}
    get = rows_step("get", table="suppliers", key="{{$.supplier}}")
    run = runs.start(
        flow("order", get, input=[SUPPLIER, several]), {"supplier": 3, "others": "1; 3.0; 3"}, by=cast.member
    )
    state = runs.get(run)["state"]
    assert (state["supplier"], state["others"], state["get"]["name"]) == ("3", ["1", "3"], "Bolt")


def test_a_look_up_gives_what_is_not_held_whatever_was_sent(runs, budgets, api, cast):
    runs.start(purchase(), {"amount": 30})
    amount = {"name": "amount", "type": "number", "currency": "EUR", "max": "{{$.left}}"}
    runs.publish(flow("order", END, input=[TEAM, left(), amount]))
    member = api(cast.member)
    assert member.post("flows/order/form/check/", {"input": {"team": "SALES"}}).json()["values"]["left"] == 70
    assert "at most “Left” (€70.00)" in refusal(member, "order", team="sales", left=999, amount=71)
    run = runs.start("order", {"team": "sales", "left": 999, "amount": 70}, by=cast.member)
    assert runs.get(run)["state"] == {"team": "Sales", "left": 70, "amount": 70}


def test_a_start_form_looks_up_its_requester_and_a_replay_keeps_that(runs, budgets, api, cast):
    budgets.add({"team": "member", "left": 12})
    definition = flow("leave", END, input=[left("{{$run.startedBy.name}}")])
    run = runs.start(definition, by=cast.member)
    budgets.change("member", left=3)
    assert runs.get(run)["state"] == {"left": 12}
    assert "nothing is on record" in refusal(api(cast.reviewer), "leave", left=5)
    scenario = runs.author.get(f"runs/{run}/scenario/").json()
    assert runs.author.post("flows/leave/tests/", scenario | {"name": "Kept"}).status_code == 201
    replay = runs.author.post("flows/leave/replay/", {"version": 1}).json()
    assert (replay["same"], replay["undetermined"]) == (1, 0)


def test_a_card_reads_with_its_flows_rights_and_holds_the_answer_to_them(runs, suppliers, api, cast):
    run = runs.start(flow("order", ask(options=None, fields=[SUPPLIER], assignTo="answer"), input=[]))
    (card,) = runs.cards()
    assert found(api(cast.reviewer), f"checkpoints/{card['id']}/form/check/", "bo") == [("3", "Bolt")]
    assert [runs.answer(card, {"supplier": key}).status_code for key in ("2", "3")] == [422, 200]
    assert runs.get(run)["state"]["answer"] == {"supplier": "3"}


def test_a_batch_is_held_to_the_table(runs, budgets):
    runs.publish(flow("order", END, input=[TEAM, left()]))
    file = runs.author.upload("a.csv", b"Team,Left\nsales,1\nIT,2\n").json()["id"]
    seen = runs.author.post("flows/order/batches/preview/", {"file": file}).json()
    assert (seen["firstInputs"], [row["row"] for row in seen["misfits"]]) == (
        [{"team": "Sales", "left": 100}],
        [3],
    )


def test_without_the_right_neither_a_draft_nor_a_published_form_reads(runs, suppliers, api, cast):
    definition = flow("order", END, input=[SUPPLIER])
    runs.publish(definition)
    breaks = suppliers.allow(owner="admin")["breaks"]
    assert breaks == ["The published flow “Order” may not read this table, so it will fail."]
    assert search(runs.author, "form-check/", "", fields=[SUPPLIER]).status_code == 409
    assert search(api(cast.member), "flows/order/form/check/", "").status_code == 409
    assert "may not read" in refusal(api(cast.member), "order", supplier=1)
    warnings = runs.author.post("check/", {"definition": definition}).json()["workspaceWarnings"]
    assert [(warning["code"], warning["at"]) for warning in warnings] == [
        ("table-not-allowed", "/input/0/fromTable/table")
    ]
    suppliers.allow(api(cast.admin), readerFlows=["order"])
    assert len(found(api(cast.member), "flows/order/form/check/", "")) == 2


def test_a_column_that_a_form_needs_stays_and_its_table_is_exported(runs, budgets):
    runs.publish(flow("order", END, input=[TEAM | {"fromTable": {"table": "budgets", "show": ["note"]}}]))
    columns = budgets.client.get(budgets.path).json()["columns"]
    refused = budgets.client.patch(budgets.path, {"columns": columns[:2]})
    assert (refused.status_code, refused.json()["flows"]) == (409, ["order"])
    assert [table["id"] for table in runs.author.get("flows/order/export/").json()["tables"]] == ["budgets"]


def test_the_checker_knows_the_columns_and_keeps_such_a_form_from_being_called(runs, budgets, cast):
    def codes(*fields, step=END, **flows):
        catalog = Catalog(tools=signatures(cast.workspace.id), flows=flows)
        faults = check(flow("order", step, input=list(fields)), catalog).faults
        return [(fault.code, fault.at) for fault in faults if fault.severity == "error"]

    assert codes(TEAM, left()) == []
    assert codes(SUPPLIER) == [("unknown-table", "/input/0/fromTable/table")]
    assert codes(left("{{$.tean}}")) == [("unknown-value", "/input/0/lookUp/key")]
    assert codes(left("{{$run.id}}")) == [("unknown-value", "/input/0/lookUp/key")]
    assert codes(TEAM, left(currency="USD")) == [("type-mismatch", "/input/1/lookUp/column")]
    call = {"name": "call", "kind": "subflow", "flowId": "inner", "input": {"team": "Sales"}}
    assert codes(step=call, inner=flow("inner", END, input=[TEAM])) == [("invalid", "/steps/0/flowId")]
    assert (
        budgets.client.post("tables/", {"id": "t", "name": "T", "key": "team", "columns": [TEAM]}).status_code
        == 422
    )


def test_a_list_of_changes_says_in_words_what_a_form_now_reveals(runs, suppliers):
    plain = flow("order", END, input=[SUPPLIER | {"fromTable": {"table": "suppliers"}}])
    wider = plain | {"input": [SUPPLIER | {"fromTable": CHOICES | {"show": ["account"]}}]}
    said = runs.author.post("compare/", {"before": plain, "after": wider}).content.decode()
    assert "the rows of the table “Suppliers” whose “Active” is yes, showing “Account”" in said
