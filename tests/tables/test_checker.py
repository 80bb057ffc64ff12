"""What the checker knows of tables."""

import pytest

from flowstudio.language import Catalog, check
from flowstudio.language.tables import TableDefinition
from flowstudio.tools.registry import signatures, with_tables
from tests.support.definitions import each
from tests.support.flows import caller, flow
from tests.support.tables import BUDGETS, hold, purchase, rows_step

TOOLS = with_tables(signatures(), {"budgets": TableDefinition.model_validate(BUDGETS)})
INPUT = [
    {"name": "amount", "type": "number", "currency": "EUR"},
    {"name": "dollars", "type": "number", "currency": "USD"},
    {"name": "flag", "type": "boolean"},
    {"name": "group", "type": "object", "fields": [{"name": "left", "type": "date"}]},
]


def faults(*steps, **flows):
    found = check(flow("f", *steps, input=INPUT), Catalog(tools=TOOLS, flows=flows)).faults
    return [(fault.code, fault.at.removeprefix("/steps/")) for fault in found]


def say(text):
    return {"name": "end", "kind": "done", "message": text}


def find(column, operator="equals", value=None):
    return rows_step("find", where=[{"column": column, "operator": operator, "value": value}])


@pytest.mark.parametrize(
    ("step", "code", "at"),
    [
        (rows_step("get", table="budget", key="a"), "unknown-table", "table"),
        (rows_step("get", table="{{$run.id}}", key="a"), "bad-input", "table"),
        (rows_step("get", key="{{$.flag}}"), "bad-input", "key"),
        (rows_step("add", key="a", column="lfet", amount=1), "unknown-value", "column"),
        (rows_step("add", key="a", column="note", amount=1), "type-mismatch", "column"),
        (rows_step("add", key="a", column="left", amount="{{$.dollars}}"), "type-mismatch", "amount"),
        (rows_step("save", values={"team": "a", "left": "{{$.flag}}"}), "bad-input", "values/left"),
        (rows_step("save", values={"team": "a", "right": 1}), "unknown-value", "values/right"),
        (rows_step("save", values={"left": 1}), "bad-input", "values"),
        (rows_step("save", values="{{$.group}}"), "bad-input", "values"),
        (rows_step("find", sort="size"), "unknown-value", "sort"),
        (rows_step("find", where={"left": "much"}), "bad-input", "where/left"),
        (find("team", "at-least", "a"), "type-mismatch", "where/0/column"),
        (find("left"), "bad-input", "where/0/value"),
    ],
)
def test_a_step_is_held_to_its_tables_columns(step, code, at):
    assert set(faults(step)) == {(code, f"0/input/{at}")}


def test_results_have_the_types_of_the_columns():
    assert faults(rows_step("get", key="a", next="end"), say("{{$.get.left}}")) == [
        ("maybe-missing", "1/message")
    ]
    assert faults(rows_step("get", key="a", next="end"), say("{{$.get.lfet}}")) == [
        ("unknown-value", "1/message")
    ]
    assert faults(find("left", "at-least", "{{$.amount}}") | {"next": "end"}, say("{{$.find.0.left}}")) == []
    assert (
        faults(rows_step("save", values={"team": "a"}, next="end"), say("{{$.save.note}}"))[0][0]
        == "maybe-missing"
    )


def test_without_a_workspace_no_table_is_checked():
    assert check(purchase(), Catalog(tools=signatures())).faults == []


def test_a_hold_that_no_route_keeps_is_warned_of():
    keep, unkept = rows_step("keep"), [("hold-not-kept", "0")]
    call = caller("f", "inner")["steps"][0]
    assert faults(*purchase()["steps"]) == []
    assert faults(hold()) == unkept
    assert faults(keep | {"next": "hold"}, hold()) == [("hold-not-kept", "1")]
    assert faults(each("each", hold(), over=[1]) | {"next": "keep"}, keep) == []
    assert faults(each("each", hold(), over=[1])) == [("hold-not-kept", "0/steps/0")]
    assert faults(hold(next="call"), call, inner=flow("inner", keep)) == []
    assert faults(call, inner=flow("inner", hold(1))) == unkept
    assert faults(call | {"next": "keep"}, keep, inner=flow("inner", hold(1))) == []
