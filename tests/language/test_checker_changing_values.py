"""The tool "Change a value"."""

import pytest

from tests.support.definitions import ask, faults, flow, report, says, tool


def change(key, value):
    return tool("change", {"value": value}, "data.change", assignTo=key)


@pytest.mark.parametrize(
    ("step", "found"),
    [
        (change("amount", 5), []),
        (change("tip", "{{$.amount}}"), []),
        (change("kind", "meals"), []),
        (change("amount", "{{$.who}}"), [("bad-input", "/steps/0/input/value")]),
        (change("amount", "{{$.lines.0.price}}"), [("bad-input", "/steps/0/input/value")]),
        (change("kind", "other"), [("bad-input", "/steps/0/input/value")]),
        (change("nothing", 5), [("unknown-value", "/steps/0/assignTo")]),
        (change(None, 5), [("bad-input", "/steps/0/assignTo")]),
    ],
)
def test_it_takes_an_existing_value_and_a_new_one_of_the_same_type(step, found):
    assert [fault for fault in faults(flow(step)) if fault[0] != "maybe-missing"] == found


def test_the_value_keeps_its_label_and_its_currency():
    steps = [ask("why", assignTo="reply"), change("reply", "None"), change("amount", 5) | {"name": "less"}]
    checked = report(flow(*steps, says("{{$.amount}} {{$.reply}}"))).flow
    assert list(checked.currencies["end"].values()) == ["EUR"]
    assert (
        checked.labels.value("$.reply", "end").label
        == report(flow(steps[0])).flow.labels.value("$.reply", None).label
    )
