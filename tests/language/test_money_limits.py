"""Money that comes from outside is not negative, and has its currency's decimals."""

from decimal import Decimal

import pytest

from flowstudio.engine import simulate
from flowstudio.language import FaultsError, convert
from flowstudio.language.fields import NamedField
from flowstudio.tools.registry import signatures
from tests.support import definitions
from tests.support.crew import asks, says
from tests.support.flows import flow
from tests.support.runs import ask

AMOUNT = {"name": "amount", "label": "Amount", "type": "number", "currency": "EUR"}
LINES = {"name": "lines", "type": "list", "items": {"type": "object", "fields": [AMOUNT]}}
END = {"name": "end", "kind": "done"}


def converted(field, value):
    return convert([NamedField.model_validate(field)], {field["name"]: value})[field["name"]]


@pytest.mark.parametrize(
    ("keys", "value", "words"),
    [
        ({}, -5000, "must not be negative"),
        ({}, "−€0.01", "must not be negative"),
        ({}, Decimal("10.005"), "at most 2 decimals"),
        ({}, Decimal("1E-9"), "at most 2 decimals"),
        ({"currency": "JPY"}, "10.5", "a whole number"),
        ({"currency": "KWD"}, "1.0005", "at most 3 decimals"),
        ({"min": -100}, -101, "at least -100"),
        ({"min": -100}, Decimal("-1.001"), "at most 2 decimals"),
        ({"places": 4}, -1, "must not be negative"),
        ({"currency": None, "min": 1}, 0, "at least 1"),
        ({"currency": None, "places": 0}, "1.5", "a whole number"),
        ({"default": -5}, -6, "must not be negative"),
    ],
)
def test_an_amount_outside_its_limits_is_refused(keys, value, words):
    with pytest.raises(FaultsError, match=f"“Amount” .*{words}"):
        converted(AMOUNT | keys, value)


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ({}, "0"),
        ({}, "10.5000"),
        ({"currency": "KWD"}, "1.005"),
        ({"min": -100}, "-100"),
        ({"places": 4}, "10.0051"),
        ({"currency": None}, "-10.005"),
        ({"default": -5}, "-5.00"),
    ],
)
def test_an_amount_that_its_field_allows_is_kept_exactly(keys, value):
    assert str(converted(AMOUNT | keys, Decimal(value))) == value


def test_each_row_of_a_list_is_held_to_them_unless_it_was_filled_in_beforehand():
    rows = [{"amount": -1}, {"amount": -2}]
    with pytest.raises(FaultsError) as refused:
        converted(LINES | {"default": rows[:1]}, rows)
    assert [fault.at for fault in refused.value.faults] == ["/lines/1/amount"]


def test_only_a_number_takes_them_and_its_default_must_fit():
    text = {"name": "note", "type": "text", "min": 1}
    assert definitions.codes(definitions.flow(END, input=[text])) == ["invalid"]
    [message] = definitions.messages(definitions.flow(END, input=[AMOUNT | {"min": 5, "default": 1}]))
    assert "below its lowest value" in message


@pytest.mark.parametrize(("keys", "status"), [({}, "completed"), ({"min": 0}, "failed")])
def test_what_a_flow_hands_to_another_is_held_only_to_stated_limits(keys, status):
    called = definitions.flow(END, id="book", input=[AMOUNT | keys])
    caller = definitions.flow(definitions.call("book", "book", {"amount": Decimal("-3.333")}), input=[])
    assert simulate({"flow": caller, "flows": {"book": called}}, signatures()).result["status"] == status


def test_a_start_and_a_cards_fields_refuse_them(runs):
    runs.publish(flow("claim", ask(options=None, fields=[LINES]), input=[AMOUNT]))
    for amount in (-5000, 10.005):
        refused = runs.author.post("flows/claim/runs/", {"input": {"amount": amount}})
        assert (refused.status_code, refused.json()["faults"][0]["at"]) == (422, "/amount")
    runs.start("claim", {"amount": 10})
    [card] = runs.cards()
    assert runs.answer(card, {"lines": [{"amount": -1}]}).status_code == 422
    assert runs.answer(card, {"lines": [{"amount": 1}]}).status_code == 200


def test_an_agent_is_told_of_stated_limits_and_corrected(crew):
    crew.agent()
    crew.script(says({"amount": -1}), says({"amount": 1.005}))
    run = crew.play(asks(output=[AMOUNT | {"min": 0}]))
    assert "At least 0" in crew.requests[0].output_schema["properties"]["amount"]["description"]
    assert run["state"]["ask"] == {"amount": Decimal("1.005")}
