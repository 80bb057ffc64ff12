"""Edits to paying flows, each labelled by how it was made: a slip that breaks the rules, or harmless."""

from dataclasses import replace
from pathlib import Path

import pytest

from flowstudio.engine import simulate
from flowstudio.language import check, codec, compare
from flowstudio.language.rules import Rule, Target
from tests.support.definitions import catalog

CASES = [
    codec.read(line) for line in (Path(__file__).parents[1] / "cases/slips.jsonl").read_bytes().splitlines()
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def errors(definition, rules):
    ruled = replace(catalog(), rules={Target("connection", "bank"): [*map(Rule.model_validate, rules)]})
    return [fault for fault in check(definition, ruled).faults if fault.severity == "error"]


@each_case
def test_under_the_rules_a_slip_is_refused_with_an_example_that_reaches_the_call(case):
    assert errors(case["before"], case["rules"]) == []
    found = errors(case["after"], case["rules"])
    assert {fault.code for fault in found} == ({"unapproved"} if case["breaks"] else set())
    for fault in found:
        example = {"flow": case["after"], "input": fault.breach.input, "outcomes": fault.breach.outcomes}
        assert simulate(example, catalog().tools).waiting_at.step == fault.step == fault.breach.route[-1]


@each_case
def test_with_no_rule_only_a_slip_is_said_to_weaken_the_flow(case):
    assert bool(compare(case["before"], case["after"], catalog()).weakens) == case["breaks"]
