"""Changing a table's columns, and carrying them to another workspace."""

import pytest

from flowstudio.audit.verification import verify
from flowstudio.tables.models import Change
from tests.support.flows import caller, create, flow, save
from tests.support.tables import BUDGETS, TableClient, purchase, rows_step

TEAM, LEFT, NOTE = BUDGETS["columns"]


def change(table, *columns, **more):
    return table.client.patch(table.path, {"columns": list(columns), **more})


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"key": "name"}, "not one of its columns"),
        ({"key": "note"}, "always be filled in"),
        ({"id": "a/b"}, "“id”"),
        ({"columns": []}, "“columns”"),
        ({"columns": [TEAM, TEAM]}, "two fields named “team”"),
        ({"columns": [TEAM | {"type": "boolean"}]}, "needs a key that is"),
        ({"columns": [TEAM, {"name": "kind", "type": "choice"}]}, "Column 2 is of the type “choice”"),
        ({"columns": [TEAM, LEFT | {"default": "{{$.team}}"}]}, "depends on other values"),
        ({"columns": [TEAM, LEFT | {"default": "much"}]}, "“much”"),
    ],
)
def test_a_definition_that_does_not_fit_says_why(api, cast, given, cause):
    refused = api(cast.author).post("tables/", BUDGETS | given)
    assert refused.status_code == 422
    assert cause in refused.json()["detail"], refused.content


def test_adding_and_relabelling_are_free_and_flows_see_them_at_once(runs, budgets):
    runs.publish(flow("add", rows_step("save", values={"team": "IT", "left": 1})))
    changed = change(
        budgets, {"name": "head", "type": "person"}, TEAM, LEFT | {"label": "Free"}, NOTE, revision=1
    )
    assert [column["required"] for column in changed.json()["columns"]] == [False, True, True, False]
    assert change(budgets, TEAM, LEFT, NOTE, revision=1).status_code == 409
    assert runs.get(runs.start("add"))["status"] == "completed"
    runs.start(flow("head", rows_step("save", values={"team": "IT", "head": "member@example.com"})))
    assert budgets.rows() == [{"team": "Sales", "left": 100}, {"head": "member", "team": "IT", "left": 1}]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ([TEAM, NOTE], "Removing “Left” would lose its values, such as “100” in the row “Sales”"),
        ([TEAM, LEFT | {"currency": "USD"}], "its type and currency stay"),
        ([TEAM, {"name": "left", "type": "text"}], "its type and currency stay"),
        ([TEAM, LEFT | {"min": 101}], "would no longer take “100”"),
        ([TEAM | {"type": "choice", "options": ["sales"]}, LEFT], "would no longer take “Sales”"),
        ([TEAM, LEFT, NOTE | {"required": True}], "“note” cannot be required"),
    ],
)
def test_a_change_that_would_lose_values_is_refused(budgets, columns, cause):
    refused = change(budgets, *columns)
    assert refused.status_code == 409
    assert cause in refused.json()["detail"], refused.content
    assert budgets.client.get(budgets.path).json()["revision"] == 1


def test_an_emptied_column_can_go_and_leaves_nothing_to_the_next(budgets):
    budgets.change("Sales", note="Old")
    budgets.change("Sales", note="")
    assert budgets.client.patch(budgets.path, {"key": "left"}).status_code == 409
    team = TEAM | {"type": "choice", "options": ["Sales", "IT"]}
    assert change(budgets, team, LEFT, {"name": "since", "type": "date"}).status_code == 200
    assert budgets.change("sales", since="2026-01-01").json()["values"] == {
        "team": "Sales",
        "left": 100,
        "since": "2026-01-01",
    }
    assert verify()["changes of rows"] == 4


def test_a_change_that_would_break_a_flow_in_use_names_it(runs, budgets):
    noting = purchase(rows_step("save", values={"team": "Sales", "note": "Bought"}, next="keep"))
    runs.start(noting, {"amount": 1})
    refused = change(budgets, TEAM, LEFT).json()
    assert (refused["status"], refused["flows"]) == (409, ["purchase"])
    assert "the published flow “Purchase”: “Save” uses the column “note”" in refused["detail"]
    save(runs.author, purchase(), publish=True)
    assert "a request under way in “Purchase”" in change(budgets, TEAM, LEFT).json()["detail"]
    runs.answer(*runs.cards(), "no")
    assert change(budgets, TEAM, LEFT).status_code == 200
    assert runs.author.delete(budgets.path).json()["flows"] == ["purchase"]


def test_a_caller_that_reads_a_column_in_a_result_is_named_too(runs, budgets):
    runs.publish(
        flow(
            "inner",
            rows_step("get", key="Sales", next="end"),
            {"name": "end", "kind": "done", "output": "{{$.get}}"},
        )
    )
    outer = caller("outer", "inner", assignTo="row", next="end")
    outer["steps"].append({"name": "end", "kind": "done", "message": "{{$.row.note}}"})
    runs.publish(outer)
    assert change(budgets, TEAM, LEFT).json()["flows"] == ["outer"]
    runs.author.patch("flows/inner/", {"archived": True})
    assert runs.author.delete(budgets.path).json()["flows"] == ["outer"]


def test_only_an_empty_table_is_deleted_and_its_id_is_free_again(budgets):
    assert "still has 1 row," in budgets.client.delete(budgets.path).json()["detail"]
    budgets.client.delete(budgets.at("Sales"))
    assert budgets.client.delete(budgets.path).status_code == 204
    assert "Sales" not in str(list(Change.objects.values()))
    assert TableClient(budgets.client).client.get(f"{budgets.at('Sales')}history/").status_code == 404
    assert verify()["changes of rows"] == 0


def test_an_export_carries_definitions_without_rows(budgets, api, cast):
    budgets.add({"team": "Secret", "left": 1})
    create(budgets.client, purchase(), publish=True)
    exported, theirs = budgets.client.get("flows/purchase/export/"), api(cast.outsider)
    assert b"Secret" not in exported.content

    def imported():
        result = theirs.post("imports/", exported.json()).json()
        assert result["imported"][0]["faults"] == []
        step = theirs.get(f"flows/{result['id']}/versions/1/").json()["definition"]["steps"][0]
        return step["input"]["table"], [
            (each["id"], each["rowCount"]) for each in theirs.get("tables/").json()["results"]
        ]

    assert imported() == imported() == ("budgets", [("budgets", 0)])
    theirs.patch("tables/budgets/", {"columns": [TEAM, LEFT | {"currency": "USD"}]})
    assert imported() == ("budgets-2", [("budgets", 0), ("budgets-2", 0)])
