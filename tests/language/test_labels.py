"""Messages and changes use the labels on screen. The editor's tests read the same cases."""

import pytest

from flowstudio.language.checker.call_graph import Labels
from flowstudio.language.checker.outline import Outline
from flowstudio.language.diff import compare
from tests.support.definitions import LABELLED, call, catalog, claims, flow, messages


@pytest.mark.parametrize(("step", "path", "label"), LABELLED["values"])
def test_a_value_has_the_label_of_its_chip(step, path, label):
    assert Labels(claims(), catalog()).value(path, step).label == label


@pytest.mark.parametrize(("name", "title"), LABELLED["steps"].items())
def test_a_step_has_its_title_on_the_diagram(name, title):
    assert {node.name: node.title for node in Outline(claims()).nodes}[name] == f"“{title}”"


def test_a_message_names_a_result_by_its_step():
    assert messages(claims(('"value":500', '"value":"many"'))) == [
        "“Large?” compares “Total”, which is an amount of money, with the text “many”."
    ]


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        (
            '"value":500',
            '"value":900',
            "“Large?” now asks whether “Total” is more than €900.00, was €500.00.",
        ),
        (
            '"output.answer","operator":"equals"',
            '"output.answer","operator":"not-equals"',
            "“Conditions 1 › Comparison” in “Approved lines” is now “is not”, was “is”.",
        ),
        (
            '"column":"output.answer"',
            '"column":"item.cost_centre"',
            "“Conditions 1 › Column” in “Approved lines” is now “Item › Cost centre”, "
            "was “Result › Answer to Approval”.",
        ),
        (
            '"list":"{{$.result}}"',
            '"list":"{{$.results}}"',
            "“List” in “Total” is now the value of “For each”, was the value of “Approved lines”.",
        ),
        (
            '"list.group"',
            '"list.sort"',
            "The tool of “By cost centre” is now “Sort a list”, was “Group a list”.",
        ),
        (
            '"start":"ask"',
            '"start":"item-done"',
            "The first step of “For each” is now “End of item”, was “Approval”.",
        ),
        (',"detailsTo":"details"', "", "Later steps can no longer use who answered “Approval”, and when."),
        (
            "We pay {{$.result2}}.",
            "Due {{$.dueDate}}.",
            "The message of “Finish (after Final check 2)” is now “Due [Due date].”, was “We pay [Total].”.",
        ),
    ],
)
def test_a_change_is_told_in_the_forms_own_words(old, new, sentence):
    assert [change.text for change in compare(claims(), claims((old, new)), catalog()).sentences] == [
        sentence
    ]


def test_what_another_flow_is_given_goes_by_that_flows_labels():
    before, after = (flow(call("run", "claims", {"lines": [{"amt": amount}]})) for amount in (1, 2))
    [change] = compare(before, after, catalog(claims())).sentences
    assert change.text == "“Lines 1 › Amount” in “Run” is now 2, was 1."
