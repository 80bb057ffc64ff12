from decimal import Decimal

import pytest

from flowstudio.language.diff import compare
from tests.support.definitions import FORM, ask, branch, done, each, flow, loop, together, tool, where

DAY = 86_400_000


def sentences(before, after):
    return [sentence.text for sentence in compare(before, after).sentences]


def large(*cases):
    return branch("b", *cases, label="Large amount?")


def at_least(limit):
    return {"any": [where("amount", operator, limit) for operator in ("greater-than", "equals")]}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            large(where("tip", "greater-than", 500)),
            large(where("tip", "greater-than", 1000)),
            "“Large amount?” now asks whether “Tip” is more than 1,000, was 500.",
        ),
        (
            large(at_least(500)),
            large(at_least(Decimal("999.5"))),
            "“Large amount?” now asks whether “Amount” is at least €999.50, was €500.00.",
        ),
        (
            large(where("rush", "equals", True)),
            large({"all": [where("rush", "equals", True), where("tip", "absent")]}),
            "“Large amount?” now asks whether “Rush” is yes and “Tip” is not given, "
            "was whether “Rush” is yes.",
        ),
        (
            large(at_least(5)),
            large(where("kind", "equals", "meals"), at_least(5)),
            "“Large amount?” has a new case: if “Kind” is “meals”, go to “Finish”.",
        ),
        (
            large(at_least(5), at_least(9)),
            large(at_least(9), at_least(5)),
            "“Large amount?” tries its cases in another order.",
        ),
        (
            ask("c", timeoutMs=DAY),
            ask("c", timeoutMs=2 * DAY),
            "The time to answer “C” is now 2 days, was 1 day.",
        ),
        (
            ask("c", timeoutMs=90_000),
            ask("c"),
            "“C” no longer has a deadline, was 1 minute 30 seconds.",
        ),
        (
            ask("c"),
            ask("c", "Pay {{$.amount}}?"),
            "The question of “C” is now “Pay [Amount]?”, was “Go on?”.",
        ),
        (
            ask("c", "word " * 30 + "yes"),
            ask("c", "word " * 30 + "no"),
            "The question of “C” is now “…word word word word no”, was “…word word word word yes”.",
        ),
        (ask("c"), ask("c", label="Approve"), "“C” is now called “Approve”."),
        (ask("c"), ask("c", next=None), "“C” now ends there, was “Finish”."),
        (
            ask("c"),
            ask("c", onFailure={"action": "retry"}),
            "When “C” gets no answer, the flow is now to try again, was to stop.",
        ),
        (
            ask("c", assignees={"groups": ["finance"]}),
            ask("c", assignees={"groups": ["finance", "legal"]}),
            "“C” is now also put to the group “legal”.",
        ),
        (
            ask("c"),
            ask("c", skipIf=where("tip", "absent")),
            "“C” is now skipped when “Tip” is not given.",
        ),
        (
            tool("t", {"json": {"sum": 1, "to": "Al"}}),
            tool("t", {"json": {"sum": "{{amount}}", "to": "Al"}}),
            "“json › sum” in “T” is now the value of “Amount”, was 1.",
        ),
        (
            ask("c", default="Reject"),
            ask("c", default="Approve"),
            "If nobody answers “C” in time, it now goes on by itself with the answer “Approve”, "
            "was “Reject”.",
        ),
        (
            ask("c", excludeAnswerersOf=["lead"]),
            ask("c", excludeAnswerersOf=[]),
            "Whoever answered “lead” may now answer “C” too.",
        ),
        (ask("c", excludeStarter=True), ask("c"), "Whoever started the run may now answer “C”."),
        (ask("c", assignees={"users": ["al"]}), ask("c"), "“C” is now put to every reviewer, was “al”."),
        (
            ask("c", assignees={"users": list("abcdefghi")}),
            ask("c", assignees={"users": list("abcdefghix")}),
            "“C” is now also put to “x”.",
        ),
        (ask("c", reads=["$.amount", "$.tip"]), ask("c", reads=["$.tip"]), "“C” no longer shows “Amount”."),
        (ask("c", quorum=2), ask("c"), "The number of people who must agree on “C” is now 1, was 2."),
        (
            ask("c", veto=True),
            ask("c", veto=False),
            "One person who answers no now settles “C” at once, was yes.",
        ),
        (
            ask("c"),
            ask("c", escalate={"afterMs": DAY, "assignees": {"groups": ["board"]}}),
            "If unanswered, “C” is now also put to the group “board” after 1 day.",
        ),
        (
            ask("c", fields=[{"name": "why", "type": "text", "required": False}]),
            ask("c", fields=[{"name": "why", "type": "text"}]),
            "The field “Why” in “C” must now be filled in.",
        ),
        (
            {"name": "b", "kind": "branch", "cases": [at_least(5) | {"next": "check"}]},
            {"name": "b", "kind": "branch", "cases": [at_least(5) | {"next": "end"}]},
            "If “Amount” is at least €5.00, “B” now goes on to “Finish”, was “check”.",
        ),
        (
            large(at_least(5)) | {"otherwise": "check"},
            large(at_least(5)) | {"otherwise": "end"},
            "If no case fits, “Large amount?” now goes on to “Finish”, was “check”.",
        ),
        (tool("t", {"a": 1}), tool("t", {"a": True}), "“a” in “T” is now yes, was 1."),
        (
            each("m", ask("c")),
            each("m", ask("c"), max=20),
            "The most items that “M” may take is now 20, was 1,000.",
        ),
    ],
)
def test_a_changed_step_is_told_in_one_sentence(before, after, expected):
    comparison = compare(flow(before, done()), flow(after, done()))
    assert [(one.step, one.text) for one in comparison.sentences] == [(before["name"], expected)]
    assert comparison.changed == [before["name"]]


def test_the_form_and_the_limits_are_compared_too():
    form = [FORM[0] | {"currency": "USD"}, *FORM[2:], {"name": "iban", "type": "text", "label": "IBAN"}]
    after = flow(done(), input=form, budget={"maxSteps": 50, "maxCostMinorUnits": 1250})
    assert sentences(flow(done()), after) == [
        "The currency of the field “Amount” in the form of the flow is now “USD”, was “EUR”.",
        "The form of the flow no longer has the field “Who”.",
        "The form of the flow has a new field, “IBAN”.",
        "The type of the field “IBAN” in the form of the flow is now text.",
        "The cost limit of the flow is now 12.50.",
    ]


def test_steps_are_matched_by_name_at_any_depth():
    comparison = compare(flow(loop("l", ask("a"), ask("b"))), flow(together("p", ask("b"), ask("c"))))
    assert (comparison.added, comparison.removed, comparison.changed) == (["p", "c"], ["l", "a"], ["b"])
    assert "“B” is now inside the branch “with b” of “P”, was inside “L”." in [
        one.text for one in comparison.sentences
    ]


def test_what_cannot_affect_a_run_is_no_change():
    before = flow(ask("c", timeoutMs=1000), done(), version=1)
    after = flow(
        ask("c", timeoutMs=Decimal("1000.0"), excludeStarter=False, note=None, requires=[]),
        done(),
        layout={"x": 1},
    )
    after["steps"].reverse()
    assert sentences(before, after) == []


def test_a_new_step_says_what_it_does():
    request = {"url": "https://bank.example/pay", "json": {"account": "DE89"}}
    pay = {"name": "pay", "label": "Pay", "kind": "tool", "tool": "http.request", "input": request}
    approval = {"name": "ok", "label": "OK", "kind": "checkpoint", "question": "Pay?", "next": "pay"}
    approval |= {"assignees": {"users": ["cfo"]}, "quorum": 2}
    end = {"name": "end", "kind": "done"}
    assert sentences({"steps": [end]}, {"steps": [end, approval, pay]}) == [
        "“OK” (Ask a person) is new.",
        "The question of “OK” is now “Pay?”.",
        "“OK” is now put to “cfo”.",
        "The number of people who must agree on “OK” is now 2.",
        "“OK” goes on to “Pay”.",
        "“Pay” (Do something) is new.",
        "The tool of “Pay” is now “http.request”.",
        "“url” in “Pay” is now “https://bank.example/pay”.",
        "“json” in “Pay” is now “account” as “DE89”.",
    ]


def test_a_new_field_says_what_it_is_filled_in_with():
    account = {"name": "account", "type": "text", "default": "GB29"}
    payee = {"name": "payee", "type": "object", "fields": [account]}
    for after in (flow(done(), input=[*FORM, payee]), flow(ask("c", fields=[account]), done())):
        [told] = [text for text in sentences(flow(done()), after) if "“GB29”" in text]
        assert told.startswith("The field “Account” in")


def test_a_step_that_begins_to_overwrite_a_value_names_it():
    def overwrites(before, after):
        return [text for text in sentences(flow(*before), flow(*after)) if "overwrites" in text]

    rate, lookup = tool("rate", {}, assignTo="rate"), tool("lookup", {})
    assert overwrites([rate], [rate, lookup | {"assignTo": "amount"}]) == [
        "“Lookup” now overwrites “Amount”."
    ]
    assert overwrites([rate, lookup], [rate, lookup | {"assignTo": "rate"}]) == [
        "“Lookup” now overwrites “Rate”."
    ]
    assert overwrites([rate], [lookup | {"assignTo": "rate"}]) == []
    assert overwrites([rate], [rate, lookup | {"assignTo": "found"}]) == []


def test_nothing_that_changed_is_shortened():
    def paying(account, people):
        text = f"{'Dear bank, ' * 20}{account[0]}{' and so on,' * 20} to {account}.{' Regards.' * 20}"
        return {
            "steps": [{"name": "ok", "kind": "checkpoint", "question": text, "assignees": {"users": people}}]
        }

    people = [f"person{number}" for number in range(12)]
    said = " ".join(sentences(paying("DE89", ["ann"]), paying("GB29", ["ann", *people])))
    assert all(part in said for part in ("to DE89.", "to GB29.", *people))
