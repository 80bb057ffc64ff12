import pytest

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.checker import admit
from flowstudio.language.paths import Path
from tests.support.definitions import (
    agent,
    ask,
    branch,
    call,
    catalog,
    codes,
    done,
    each,
    faults,
    flow,
    loop,
    messages,
    says,
    together,
    tool,
    where,
)

SKIP = {"action": "skip"}
YES_NO = {"options": ["yes", "no"], "assignTo": "a"}
UNKNOWN, MAYBE, MISMATCH, OPTION = ["unknown-value"], ["maybe-missing"], ["type-mismatch"], ["unknown-option"]


def cases(**named):
    return pytest.mark.parametrize(("steps", "expected"), named.values(), ids=named)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ $.lines.0.price }} {{lines.length}} {{$}} {{$run.startedBy.manager}}", []),
        ("{{lines.0.prise}}", UNKNOWN),
        ("{{lines.price}}", UNKNOWN),
        ("{{who.length}}", UNKNOWN),
        ("{{$run.owner}}", UNKNOWN),
        ("{{tip}}", MAYBE),
        ("{{lines.0.note}}", MAYBE),
        ("{{amount * 2}}", ["bad-template"]),
        ("{{}}", ["bad-template"]),
    ],
)
def test_a_path_is_followed_through_the_declared_input(text, expected):
    assert codes(flow(says(text))) == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (where("amount", "equals", "42"), MISMATCH),
        (where("who", "equals", 42), MISMATCH),
        (where("rush", "equals", "true"), MISMATCH),
        (where("amount", "greater-than", "500"), MISMATCH),
        (where("amount", "less-than", valuePath="due"), MISMATCH),
        (where("due", "greater-than", "2026-01-31"), []),
        (where("due", "less-than", valuePath="$run.startedAt"), []),
        (where("due", "equals", "tomorrow"), MISMATCH),
        (where("who", "contains", 7), []),
        (where("amount", "contains", 7), MISMATCH),
        (where("lines", "contains", "x"), MISMATCH),
        (where("kind", "not-equals", "Travel"), OPTION),
        (where("kind", "equals", 1), MISMATCH),
        (where("kind", "contains", "rav"), []),
        (where("kind", "equals", valuePath="who"), []),
        (where("amount + 1", "equals", 1), ["bad-template"]),
        (where("tpi", "exists"), UNKNOWN),
        (where("tip", "greater-than", 1), MAYBE),
        ({"all": [where("tip", "exists"), where("tip", "greater-than", 1)]}, []),
        ({"any": [where("tip", "absent"), where("tip", "greater-than", 1)]}, []),
        ({"any": [where("tip", "exists"), where("tip", "greater-than", 1)]}, MAYBE),
    ],
)
def test_a_condition_compares_like_with_like(condition, expected):
    assert codes(flow(branch("b", condition), done())) == expected


@cases(
    read_before_it_is_set=([ask("c", "{{a}}", assignTo="a")], UNKNOWN),
    set_by_an_earlier_round=(
        [ask("c", "{{a}}", **YES_NO), branch("b", where("a", "equals", "no", next="c")), done()],
        MAYBE,
    ),
    skipped=([ask("c", skipIf=where("rush", "equals", True), assignTo="a"), says("{{a}}")], MAYBE),
    skipped_only_when_it_is_there=(
        [tool("t", "{{amount}}", skipIf=where("tip", "exists"), assignTo="tip"), says("{{tip}}")],
        [],
    ),
    skipped_when_it_is_not_there=([ask("c", "{{tip}}", skipIf=where("tip", "absent"))], []),
    required=([ask("c", requires=["lines.0.note"]), says("{{lines.0.note}}")], []),
    required_but_set_anew=(
        [
            ask("c", requires=["lines.0.note"]),
            tool("t", "{{lines}}", assignTo="lines"),
            says("{{lines.0.note}}"),
        ],
        MAYBE,
    ),
    guarded_by_a_case=([branch("b", where("tip", "absent")), ask("c", "{{tip}}"), done()], []),
    on_the_wrong_side_of_a_case=([branch("b", where("tip", "exists")), ask("c", "{{tip}}"), done()], MAYBE),
    failed_and_carried_on=([agent("g", assignTo="a", onFailure=SKIP), says("{{a}}")], MAYBE),
    failed_and_went_elsewhere=(
        [
            agent("g", assignTo="a", onFailure=SKIP | {"next": "sorry", "assignTo": "e"}),
            says("{{a}}"),
            done("sorry", message="{{e.message}}"),
        ],
        [],
    ),
    the_error_after_success=([agent("g", onFailure=SKIP | {"assignTo": "e"}), says("{{e.kind}}")], MAYBE),
    no_answer_in_text=([ask("c", enough="Enough", **YES_NO), says("{{a}}")], MAYBE),
    no_answer_compared=(
        [ask("c", onFailure=SKIP, **YES_NO), branch("b", where("a", "equals", "yes")), done()],
        [],
    ),
    optional_on_a_card=(
        [ask("c", reads=["tip"], fields=[{"name": "n", "type": "number", "default": "{{tip}}"}])],
        [],
    ),
    left_out_of_a_default_answer=(
        [ask("c", fields=[{"name": "n", "type": "number"}], default={}, assignTo="a"), says("{{a.n}}")],
        MAYBE,
    ),
    a_blank_default=(
        [
            ask("c", fields=[{"name": "n", "type": "text", "default": "", "required": False}], assignTo="a"),
            says("{{a.n}}"),
        ],
        [],
    ),
    from_a_loop=(
        [
            loop("l", ask("c", **YES_NO), until=where("a", "equals", "yes"), assignTo="r"),
            says("{{a}} {{r.stop}}"),
        ],
        [],
    ),
    from_a_loop_that_may_fail=([loop("l", agent("g", assignTo="a"), onFailure=SKIP), says("{{a}}")], MAYBE),
    out_of_a_map=([each("m", ask("c", assignTo="a")), says("{{a}}")], UNKNOWN),
    the_item_out_of_its_map=([each("m", ask("c", "{{item.price}}")), says("{{item}}")], UNKNOWN),
    a_maps_result=(
        [each("m", ask("c", assignTo="a"), assignTo="r"), says("{{r.0.output.a}} {{r.0.item.price}}")],
        [],
    ),
    not_in_a_maps_result=(
        [each("m", done("in", output={"x": 1}), assignTo="r"), says("{{r.0.output.y}}")],
        UNKNOWN,
    ),
    from_a_sibling_branch=([together("p", ask("c", assignTo="a"), ask("d", "{{a}}"))], UNKNOWN),
    landed_at_the_join=(
        [together("p", ask("c", assignTo="a"), ask("d", assignTo="b")), says("{{a}} {{b}}")],
        [],
    ),
    from_a_branch_that_may_fail=(
        [together("p", ask("c", assignTo="a"), onFailure=SKIP), says("{{a}}")],
        MAYBE,
    ),
    the_result_of_failed_branches=(
        [together("p", ask("c"), onFailure=SKIP, assignTo="r"), says("{{r.with c.ok}}")],
        [],
    ),
)
def test_a_value_is_there_only_where_every_route_has_set_it(steps, expected):
    assert codes(flow(*steps)) == expected


def compared(path, value):
    return [branch("b", where(path, "equals", value)), done()]


@cases(
    yes_or_no=([ask("c", form="yes-no", assignTo="a"), *compared("a", "yes")], MISMATCH),
    free_text=([ask("c", assignTo="a"), *compared("a", 1)], MISMATCH),
    the_choice_of_a_form=([ask("c", fields=[], **YES_NO), *compared("a.choice", "maybe")], OPTION),
    details=([ask("c", detailsTo="d"), *compared("d.answered", 1)], MISMATCH),
    who_answered=([ask("c", detailsTo="d"), *compared("d.by", 1)], MISMATCH),
    a_vote=([ask("c", options=["yes"], detailsTo="d"), *compared("d.votes.0.value", "maybe")], OPTION),
    an_agents_fields=(
        [agent("g", output=[{"name": "n", "type": "number"}], assignTo="a"), *compared("a.n", "1")],
        MISMATCH,
    ),
    copied=([tool("t", {"k": "{{kind}}"}, assignTo="a"), *compared("a.k", "food")], OPTION),
    a_tools_schema=(
        [tool("t", {"url": "https://x.example"}, "http.request", assignTo="a"), *compared("a.status", "200")],
        MISMATCH,
    ),
    a_reply_of_any_type=(
        [tool("t", {"url": "https://x.example"}, "http.request", assignTo="a"), *compared("a.body.x.y", 1)],
        [],
    ),
    the_last_write=([ask("c", assignTo="amount"), *compared("amount", "text")], []),
    a_loops_stop=([loop("l", ask("c"), assignTo="a"), *compared("a.stop", "gave-up")], OPTION),
    a_literal_list=([each("m", ask("c", skipIf=where("item", "equals", "1")), over=[1, 2])], MISMATCH),
    a_list_to_go_through=([each("m", ask("c", "{{item.x}}"), over="who")], MISMATCH),
    a_date_to_wait_for=([{"name": "w", "kind": "wait", "until": "amount"}], MISMATCH),
    a_list_to_choose_from=([ask("c", optionsFrom="who")], MISMATCH),
    a_person_to_ask=([ask("c", assignees={"from": "amount"})], MISMATCH),
    a_default_answer=([ask("c", timeoutMs=5, default="perhaps", **YES_NO)], OPTION),
    a_veto=([ask("c", quorum=2, veto="never", **YES_NO)], OPTION),
    a_fields_default=([ask("c", fields=[{"name": "n", "type": "number", "default": "many"}])], MISMATCH),
    a_fields_drafted_default=(
        [ask("c", fields=[{"name": "n", "type": "number", "default": "{{who}}"}])],
        MISMATCH,
    ),
)
def test_types_flow_from_where_a_value_is_set(steps, expected):
    assert codes(flow(*steps)) == expected


def test_with_no_declared_input_any_key_may_be_given():
    assert codes(flow(*compared("a.b.c", 1), input=None, title="{{x}}")) == []
    assert codes(flow(ask("c", **YES_NO), *compared("a", "maybe"), input=None)) == OPTION
    assert codes(flow(ask("c", "{{a}}", assignTo="a"), input=None)) == MAYBE


def test_a_wait_for_a_signal_must_name_it():
    assert faults(flow({"name": "w", "kind": "wait", "forSignal": " "})) == [
        ("bad-template", "/steps/0/forSignal")
    ]


def test_the_title_and_unique_values_see_only_the_input():
    definition = flow(ask("c", assignTo="a"), title="{{a}}", uniqueBy=["who", "nmber"])
    assert faults(definition) == [("unknown-value", "/title"), ("unknown-value", "/uniqueBy/1")]


def test_a_message_speaks_of_labels_and_names_the_reader_of_a_deleted_step():
    assert messages(flow(branch("b", where("$.amount", "equals", "42"), label="Large?"), done())) == [
        "“Large?” compares “Amount”, which is an amount of money, with the text “42”."
    ]
    assert messages(flow(ask("c", "{{$.verdict}}", label="Confirm"))) == [
        "“Confirm” uses “Verdict”, but the form has no such field and no step sets it."
    ]


ARCHIVE = ToolSignature(
    name="archive",
    title="Archive",
    description="",
    input_schema={
        "type": "object",
        "properties": {
            "file": {"type": "string", "format": "file"},
            "on": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]},
            "shelf": {"$ref": "#/$defs/Shelf"},
            "tags": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["file"],
        "additionalProperties": False,
        "$defs": {"Shelf": {"enum": ["top", "low"]}},
    },
    output_schema={"type": "object", "properties": {"parent": {"$ref": "#"}}},
)


@pytest.mark.parametrize(
    ("given", "at"),
    [
        ({"on": "{{due}}", "shelf": "top", "tags": ["{{who}}", "for {{amount}}"]}, None),
        ({"on": None}, None),
        ({"file": None}, "file"),
        ({"file": ""}, "file"),
        ({"file": "{{who}}"}, "file"),
        ({"on": "soon"}, "on"),
        ({"shelf": "middle"}, "shelf"),
        ({"shelf": "{{kind}}"}, "shelf"),
        ({"tags": ["a", "{{amount}}"]}, "tags/1"),
        ({"tags": "{{lines}}"}, "tags"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_tools_input_must_fit_its_schema(given, at):
    found = faults(flow(tool("t", {"file": "id"} | given, "archive")), tools=[ARCHIVE])
    assert found == ([("bad-input", f"/steps/0/input/{at}")] if at else [])


CHILD = flow(
    branch("b", where("n", "greater-than", 1)),
    done("small", outcome="small"),
    done(outcome="large"),
    id="child",
    input=[{"name": "n", "type": "number"}, {"name": "note", "type": "text", "default": "none"}],
)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"n": "{{amount}}", "note": "{{tip}}"}, []),
        ({"n": "12"}, []),
        ({"n": "twelve"}, ["bad-input"]),
        ({"n": "{{who}}"}, ["bad-input"]),
        ({"n": "{{tip}}"}, MAYBE),
        ({"n": 1, "noet": "x"}, ["bad-input"]),
        ({}, ["bad-input"]),
    ],
)
def test_a_called_flows_input_must_fit_its_form(given, expected):
    assert codes(flow(call("c", "child", given)), CHILD) == expected


def test_a_called_flows_endings_type_its_result_through_a_hand_off():
    middle = flow(call("on", "child", {"n": 1}), id="middle", input=None)
    assert codes(flow(call("c", "middle", assignTo="r"), *compared("r", "large")), middle, CHILD) == []
    assert codes(flow(call("c", "middle", assignTo="r"), *compared("r", "huge")), middle, CHILD) == OPTION
    total = flow(done(outcome="ok", output={"total": 1}), id="total", input=None)
    assert codes(flow(call("c", "total", assignTo="r"), says("{{r.totl}}")), total) == UNKNOWN


def test_amounts_keep_their_currency_wherever_they_go():
    steps = (
        tool("t", {"sum": "{{amount}}"}, assignTo="a"),
        each("m", ask("c", "{{item.price}}", reads=["a.sum"])),
    )
    currencies = admit(flow(*steps, title="{{amount}} {{who}}"), catalog()).currencies
    assert currencies[None] == {Path(("amount",)): "EUR"}
    assert currencies["c"] == {Path(("item", "price")): "USD", Path(("a", "sum")): "EUR"}
