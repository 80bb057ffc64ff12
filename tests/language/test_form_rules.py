"""Limits, conditions, formats and calculations, as the one converter applies them."""

from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from flowstudio.language import Catalog, FaultsError, check, compare, convert
from flowstudio.language.coercion import fill_form
from flowstudio.language.form_context import FormContext
from flowstudio.language.limits import MAX_CALCULATIONS
from flowstudio.language.moments import to_ms
from flowstudio.tools.registry import signatures
from tests.support.flows import flow
from tests.support.forms import LEAVE, LINE, PURCHASE, arithmetic, sum_of, when

# Monday has begun in Auckland, and it is still Sunday in UTC.
NOW = to_ms(datetime.fromisoformat("2030-04-14T13:00Z"))
CONTEXT = FormContext(
    tools=signatures(), zone=ZoneInfo("Pacific/Auckland"), now=NOW, holidays=("2030-04-19",)
)


def checked(fields):
    report = check(flow("f", input=fields), Catalog(tools=signatures()))
    assert report.flow, report.faults
    return report.flow.definition.input


def taken(fields, **data):
    return convert(checked(fields), data, context=CONTEXT)


def refusals(fields, **data):
    with pytest.raises(FaultsError) as refused:
        taken(fields, **data)
    return {fault.at: fault.message for fault in refused.value.faults}


def line(quantity, price, **more):
    return {"item": "Cable", "quantity": quantity, "price": price, **more}


def test_amounts_and_their_total_are_worked_out_whatever_was_sent():
    values = taken(PURCHASE, lines=[line("3", "19.99", amount=1), line("1.5", "0.99")], total="nonsense")
    assert [row["amount"] for row in values["lines"]] == [Decimal("59.97"), Decimal("1.49")]
    assert values["total"] == Decimal("61.46")


def test_a_hidden_field_is_dropped_unread_and_a_shown_one_is_held_to_its_rules():
    assert "offers" not in taken(PURCHASE, lines=[line(1, 5000)], offers="no list")
    assert refusals(PURCHASE, lines=[line(2, 5000)]) == {"/offers": "“Offers” is required."}
    assert refusals(PURCHASE, lines=[line(2, 5000)], offers=["a", "b"]) == {
        "/offers": "“Offers” must have at least 3 items. It has 2."
    }


def test_a_wrong_cell_is_reported_once_and_the_rest_is_still_added_up():
    form = fill_form(checked(PURCHASE), {"lines": [line(2, 10), line("many", 5)]}, context=CONTEXT)
    assert [fault.at for fault in form.faults] == ["/lines/1/quantity"]
    assert form.values["total"] == 20
    assert form.currencies["/total"] == form.currencies["/lines/0/amount"] == "EUR"


def test_leave_counts_both_ends_without_the_holiday():
    assert taken(LEAVE, kind="Holiday", firstDay="2030-04-15", lastDay="2030-04-22")["days"] == 5


def test_today_is_the_workspaces_and_a_field_without_a_label_goes_by_the_screens():
    assert refusals(LEAVE, kind="Sick", firstDay="2030-04-14", lastDay="2030-04-13") == {
        "/firstDay": "“First day” must not be before today (2030-04-15). It was given as “2030-04-14”.",
        "/lastDay": "“Last day” must not be before “First day” (2030-04-14). It was given as “2030-04-13”.",
    }


def test_a_time_on_the_last_allowed_day_is_allowed():
    field = [{"name": "spent", "type": "date", "max": "today"}]
    assert taken(field, spent="2030-04-15T23:00")
    assert "after today" in refusals(field, spent="2030-04-15T12:30Z")["/spent"]


def test_two_fields_may_limit_and_require_each_other():
    low = {"name": "low", "type": "number", "max": "{{$.high}}", "requiredIf": when("$.high", "absent")}
    high = {"name": "high", "type": "number", "min": "{{$.low}}", "requiredIf": when("$.low", "absent")}
    assert taken([low, high], high=3) == {"high": 3}
    assert refusals([low, high]).keys() == refusals([low, high], low=4, high=3).keys() == {"/low", "/high"}


def test_an_empty_limit_lets_no_negative_amount_in():
    least = {"name": "least", "type": "number", "required": False}
    amount = {"name": "amount", "type": "number", "currency": "EUR", "min": "{{$.least}}"}
    assert "must not be negative" in refusals([least, amount], amount=-1)["/amount"]


def test_a_negative_quantity_makes_no_negative_amount_unless_the_author_allows_it():
    quantity, price = {"name": "quantity", "type": "number"}, LINE[2]
    assert "must not be negative" in refusals([quantity, price, LINE[3]], quantity=-3, price=5)["/amount"]
    assert taken([quantity | {"min": -9}, price, LINE[3]], quantity=-3, price=5)["amount"] == -15
    assert taken([quantity, price | {"min": -9}, LINE[3]], quantity=3, price=-5)["amount"] == -15


def test_half_a_day_of_leave():
    rows = [
        {"when": [{"subject": "{{$.half}}", "operator": "equals", "value": True}], "result": Decimal("0.5")}
    ]
    table = {"tool": "decision.table", "input": {"rules": rows, "otherwise": "{{$.days}}"}}
    fields = [
        *LEAVE,
        {"name": "half", "type": "boolean"},
        {"name": "taken", "type": "number", "calculate": table},
    ]
    day = {"kind": "Holiday", "firstDay": "2030-04-15", "lastDay": "2030-04-15"}
    assert [taken(fields, **day, half=half)["taken"] for half in (True, False)] == [Decimal("0.5"), 1]


def test_what_depends_on_a_hidden_field_does_not_see_what_was_sent_for_it():
    fields = [
        {"name": "plate", "type": "text", "showIf": when("$.car", "equals", True)},
        {"name": "car", "type": "boolean", "showIf": when("$.travels", "equals", True)},
        {"name": "travels", "type": "boolean"},
    ]
    assert taken(fields, travels=False, car=True, plate="X") == {"travels": False}
    assert list(taken(fields, travels="yes", car="yes", plate="X")) == ["plate", "car", "travels"]


def test_a_row_reads_its_own_fields_first_and_then_those_further_out():
    row = [
        {"name": "km", "type": "number"},
        {"name": "due", "type": "number", "calculate": arithmetic("{{$.km}}", "multiply", "{{$.rate}}")},
    ]
    fields = [
        {"name": "km", "type": "number"},
        {"name": "rate", "type": "number"},
        {"name": "trips", "type": "list", "items": {"type": "object", "fields": row}},
    ]
    assert taken(fields, km=1000, rate=2, trips=[{"km": 7}])["trips"] == [{"km": 7, "due": 14}]


def test_a_calculated_value_is_held_to_its_limits_and_a_failure_names_its_cause():
    fields = [
        {"name": "parts", "type": "number", "required": False},
        {"name": "each", "type": "number", "max": 50, "calculate": arithmetic(100, "divide", "{{$.parts}}")},
    ]
    assert refusals(fields, parts=1) == {"/each": "“Each” must be at most 50. It comes to “100”."}
    assert "cannot be divided by zero" in refusals(fields, parts=0)["/each"]
    assert refusals(fields, each=5) == {"/each": "“Each” could not be worked out. “Parts” is not filled in."}


def test_the_rows_of_a_form_share_an_allowance_of_calculations(monkeypatch):
    monkeypatch.setattr("flowstudio.language.form_scope.MAX_CALCULATIONS", 3)
    assert MAX_CALCULATIONS > 3
    assert refusals(PURCHASE, lines=[line(1, 1)] * 3) == {"": "A form can work out at most 3 values."}


@pytest.mark.parametrize(
    ("format", "given", "kept", "wrong"),
    [
        (
            "email",
            " o'neil+a@müller.example ",
            "o'neil+a@müller.example",
            ["a@b", "a b@c.de", "a@b.de\nb@c.de"],
        ),
        (
            "url",
            "https://example.com/a?b",
            "https://example.com/a?b",
            ["javascript:x", "https://", "http://[", "a.de"],
        ),
        ("phone", "+49 (30) 123-4567", "+49 (30) 123-4567", ["call me", "12", "1+2345678"]),
        ("iban", "de89 3704 0044 0532 0130 00", "DE89370400440532013000", ["DE89370400440532013001", "DE89"]),
    ],
)
def test_formats(format, given, kept, wrong):
    field = [{"name": "it", "type": "text", "format": format}]
    assert taken(field, it=given) == {"it": kept}
    for text in wrong:
        assert refusals(field, it=text).keys() == {"/it"}


def test_several_choices_are_a_list_in_the_order_of_the_options():
    field = [
        {
            "name": "needs",
            "type": "choice",
            "options": ["Desk", "Phone", "Car, small"],
            "several": True,
            "max": 2,
        }
    ]
    assert taken(field, needs=["phone", "Desk", "Phone"]) == taken(field, needs="phone, desk")
    assert taken(field, needs="Phone; Desk") == {"needs": ["Desk", "Phone"]}
    assert taken(field, needs="Car, small") == {"needs": ["Car, small"]}
    assert refusals(field, needs=[]) == {"/needs": "“Needs” is required."}
    assert "must be one of" in refusals(field, needs=["Boat"])["/needs"]
    assert "at most 2 choices" in refusals(field, needs=["Desk", "Phone", "Car, small"])["/needs"]


def faults_of(fields, *steps):
    report = check(flow("f", *steps, input=fields), Catalog(tools=signatures()))
    return [(fault.code, fault.at) for fault in report.faults]


A = {"name": "a", "type": "number"}
B = {"name": "b", "type": "number"}


@pytest.mark.parametrize(
    ("fields", "code", "at"),
    [
        ([A | {"showIf": when("$.nothing", "exists")}], "unknown-value", "/input/0/showIf/path"),
        ([A | {"showIf": when("$.a", "exists")}], "unknown-value", "/input/0/showIf/path"),
        ([A, B | {"requiredIf": when("$.a", "equals", "x")}], "type-mismatch", "/input/1/requiredIf/value"),
        (
            [A | {"showIf": when("$.b", "exists")}, B | {"showIf": when("$.a", "exists")}],
            "invalid",
            "/input/0",
        ),
        (
            [A | {"calculate": arithmetic("{{$.b}}", "add", 1)}, B],
            "unknown-value",
            "/input/0/calculate/input",
        ),
        ([A | {"calculate": {"tool": "date.now"}}], "invalid", "/input/0/calculate/tool"),
        ([A | {"calculate": {"tool": "no.such"}}], "unknown-tool", "/input/0/calculate/tool"),
        ([A | {"calculate": arithmetic("x", "add", 1)}], "bad-input", "/input/0/calculate/input/first"),
        ([A | {"type": "date", "calculate": arithmetic(1, "add", 1)}], "type-mismatch", "/input/0/calculate"),
        (
            [PURCHASE[0], B | {"calculate": sum_of("$.lines", "cost")}],
            "unknown-value",
            "/input/1/calculate/input/column",
        ),
        ([A | {"type": "date"}, B | {"min": "{{$.a}}"}], "type-mismatch", "/input/1/min"),
        ([A | {"min": "today"}], "invalid", "/input/0"),
        ([A | {"min": "soon"}], "invalid", "/input/0/min"),
        ([A | {"min": 5, "max": 4}], "invalid", "/input/0"),
        ([A | {"format": "iban"}], "invalid", "/input/0"),
        ([A | {"max": 5, "default": 6}], "type-mismatch", "/input/0/default"),
    ],
)
def test_the_checker_refuses_a_rule_that_cannot_work(fields, code, at):
    assert faults_of(fields) == [(code, at)]


def test_the_checker_knows_that_a_hidden_field_may_be_missing():
    end = {"name": "end", "kind": "done", "message": "{{$.reason}}", "output": "{{$.days}}"}
    assert faults_of(LEAVE, end) == [("maybe-missing", "/steps/0/message")]


def test_a_calculation_is_warned_of_a_hidden_field_unless_it_is_hidden_with_it():
    shown = {"showIf": when("$.a", "greater-than", 1)}
    twice = {"name": "twice", "type": "number", "calculate": arithmetic("{{$.b}}", "multiply", 2)}
    assert faults_of([A, B | shown, twice]) == [("maybe-missing", "/input/2/calculate/input/first")]
    assert faults_of([A, B | shown, twice | shown]) == []


def test_a_stated_currency_wins_over_that_of_the_price():
    price = {"name": "price", "type": "number", "currency": "USD"}
    converted = B | {"currency": "EUR", "calculate": arithmetic("{{$.price}}", "multiply", Decimal("0.9"))}
    assert checked([price, converted])[1].currency == "EUR"


def test_an_unfinished_condition_is_reported_once_and_the_rest_is_still_checked():
    end = {"name": "end", "kind": "done", "message": "{{$.nothing}}"}
    assert faults_of([A, B | {"showIf": {}}], end) == [
        ("invalid", "/input/1/showIf"),
        ("unknown-value", "/steps/0/message"),
    ]


def test_an_agents_answer_takes_no_rules():
    step = {
        "name": "read",
        "kind": "agent",
        "agentId": "x",
        "prompt": "?",
        "output": [A, B | {"max": "{{$.a}}"}],
    }
    assert ("invalid", "/steps/0/output/1") in faults_of([], step)


def test_a_change_to_a_rule_is_described_in_words():
    after = [
        *PURCHASE[:1],
        PURCHASE[1] | {"calculate": sum_of("$.lines", "price")},
        PURCHASE[2] | {"showIf": None},
    ]
    comparison = compare(flow("f", input=PURCHASE), flow("f", input=after), Catalog(tools=signatures()))
    total, offers = (sentence.text for sentence in comparison.sentences)
    assert "by “Add up a list”, with “List” as the value of “Lines” and “Add up” as “Price”, was" in total
    assert offers == "The field “Offers” in the form of the flow is now always shown."
