"""The columns that tools read are typed, so one that is gone or has other choices is an error."""

import pytest

from flowstudio.engine import simulate
from flowstudio.language.paths import Path
from tests.support.definitions import catalog, claims, codes, faults, flow, messages, report, says, tool

LINES = "{{$.lines}}"


def where(column, operator, value=None):
    return {"list": LINES, "where": [{"column": column, "operator": operator, "value": value}]}


def rule(subject, value):
    return {"rules": [{"when": [{"subject": subject, "value": value}], "result": 1}]}


def test_the_total_of_a_for_eachs_approved_lines_is_money():
    checked = report(claims())
    assert checked.faults == []
    assert checked.flow.currencies["finish"] == {Path(("result2",)): "EUR"}


def test_a_renamed_field_is_an_error_in_each_tool_that_still_reads_it():
    renamed = claims(('"name":"amt"', '"name":"net"'), ("item.amt}}", "item.net}}"))
    assert faults(renamed) == [
        ("unknown-value", "/steps/2/input/column"),
        ("unknown-value", "/steps/3/input/sum"),
    ]
    assert (
        messages(renamed)[0]
        == "“Total” uses the column “Item › Amt”, but “Approved lines” has no such column."
    )


def test_a_renamed_answer_is_an_error_in_the_filter_that_still_looks_for_it():
    renamed = claims(('["Approve",', '["Pay",'), ('"Approve","next"', '"Pay","next"'))
    assert messages(renamed) == [
        "“Approved lines” compares “Result › Answer to Approval” with “Approve”, which is not one of its "
        "choices. The choices are “Pay” and “Reject”."
    ]


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("list.sum", {"list": LINES, "column": "price"}, []),
        ("list.sum", {"list": LINES, "column": "note"}, ["type-mismatch"]),
        ("list.sum", {"list": LINES}, ["type-mismatch"]),
        ("list.sum", {"list": [1, 2]}, []),
        ("list.sum", {"list": [{"a.b": 1}], "column": "a.b"}, []),
        ("list.sum", {"list": LINES, "column": "{{$.who}}"}, []),
        ("list.sort", {"list": LINES, "column": "prize"}, ["unknown-value"]),
        ("list.sort", {"list": LINES}, ["type-mismatch"]),
        ("list.group", {"list": LINES, "column": "note"}, []),
        ("list.group", {"list": LINES, "column": "nte"}, ["unknown-value"]),
        ("list.group", {"list": LINES, "column": "note", "sum": "note"}, ["type-mismatch"]),
        ("list.column", {"list": LINES, "column": "prize"}, ["unknown-value"]),
        ("list.match", {"list": LINES, "column": "note", "other": ["a"]}, []),
        ("list.match", {"list": ["a"], "other": LINES, "otherColumn": "nte"}, ["unknown-value"]),
        ("list.match", {"list": ["a"], "other": LINES}, ["type-mismatch"]),
        ("list.filter", where("price", "at-least", "{{$.amount}}"), []),
        ("list.filter", where("price", "equals", "5"), ["type-mismatch"]),
        ("list.filter", where("price", "at-most"), ["bad-input"]),
        ("list.filter", where("gone", "absent"), ["unknown-value"]),
        ("list.filter", where("note", "greater-than", "2030-01-31"), []),
        ("decision.table", rule("{{$.kind}}", "meals"), []),
        ("decision.table", rule("{{$.kind}}", "food"), ["unknown-option"]),
        ("table.write", {"rows": LINES, "columns": ["price", "note"]}, []),
        ("table.write", {"rows": LINES, "columns": ["amount"]}, ["maybe-missing"]),
        ("document.make", {"blocks": [{"kind": "table", "rows": LINES, "columns": ["price"]}]}, []),
        (
            "document.make",
            {"blocks": [{"kind": "table", "rows": LINES, "columns": ["x"]}]},
            ["maybe-missing"],
        ),
    ],
)
def test_a_column_must_be_there_and_of_a_type_that_its_tool_can_use(name, given, expected):
    assert codes(flow(tool("t", given, name))) == expected


def test_a_list_of_unknown_items_may_have_any_column():
    assert codes(flow(tool("t", where("anything.at all", "equals", 5), "list.filter"), input=None)) == []


def test_a_group_keeps_its_items_and_the_currency_of_its_sum():
    group = tool("t", {"list": LINES, "column": "note", "sum": "price"}, "list.group", assignTo="groups")
    checked = report(flow(group, says("{{groups.0.sum}} {{groups.0.items.0.price}} {{groups.0.count}}"))).flow
    assert list(checked.currencies["end"].values()) == ["USD", "USD"]


def test_matched_items_and_a_taken_column_keep_their_types():
    given = {"list": LINES, "column": "note", "other": LINES, "otherColumn": "note"}
    match = tool("m", given, "list.match", assignTo="matched")
    prices = tool(
        "c", {"list": "{{matched.pairs}}", "column": "other.price"}, "list.column", assignTo="prices"
    )
    text = "{{matched.pairs.0.item.price}} {{matched.onlyInOther.0.price}} {{prices.0}}"
    assert list(report(flow(match, prices, says(text))).flow.currencies["end"].values()) == ["USD"] * 3
    assert codes(flow(match, says("{{matched.pairs.0.other.prize}}"))) == ["unknown-value"]


def test_a_declared_column_may_be_empty_in_every_item_but_an_undeclared_one_may_not():
    not_rejected = (
        '"output.answer","operator":"equals","value":"Approve"',
        '"outcome","operator":"not-equals","value":"rejected"',
    )
    lines = [{"amt": 10, "cost_centre": "Sales"}]
    walk = {"input": {"lines": lines, "dueDate": "2030-01-31"}, "outcomes": {"ask": [{"value": "Approve"}]}}

    def result(*changes):
        return simulate({"flow": claims(*changes), **walk}, catalog().tools).result

    assert result(not_rejected)["message"] == "We pay €10.00."
    assert result(not_rejected, ('"column":"outcome"', '"column":"outcom"'))["errorKind"] == "missing-value"
