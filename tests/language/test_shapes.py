"""Tiers, cycles, lists and called flows: sound ones pay, slips are refused, and only slips weaken."""

import pytest

from flowstudio.engine import simulate
from flowstudio.engine.rules.book import RuleBook
from flowstudio.language import compare
from tests.support.definitions import catalog
from tests.support.edits import cases, edited
from tests.support.proofs import ITEM, breaches, pay, ruled, weakens
from tests.support.shape_parts import YES
from tests.support.shapes import SHAPES

each_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def payments(shape, flows):
    replies = dict.fromkeys(("pay", "send", "rate"), [{"value": {}}] * 2)
    outcomes = dict.fromkeys(shape.cards, YES) | replies | shape.outcomes
    scenario = {"flow": flows[0], "input": shape.given, "outcomes": outcomes}
    called, book = {flow["id"]: flow for flow in flows[1:]}, RuleBook(ruled(shape.rules).rules)
    effects = simulate(scenario, catalog().tools, flows=called, rules=book).result["effects"]
    return [effect["input"]["json"] for effect in effects if "json" in effect.get("input", {})]


@each_shape
def test_under_the_rules_a_slip_is_refused_and_a_sound_flow_pays(shape):
    for name, flows, is_slip in [("as it is", shape.flows, False), *cases(shape)]:
        assert bool(breaches(*flows, rules=shape.rules)) == is_slip, name
        assert is_slip or payments(shape, flows) == shape.paid, name


@each_shape
def test_with_no_rule_only_a_slip_is_said_to_weaken_the_flow(shape):
    published = catalog(*shape.flows)
    for name, flows, is_slip in cases(shape):
        [(before, after)] = [pair for pair in zip(shape.flows, flows, strict=True) if pair[0] != pair[1]]
        callers = [] if after is flows[0] else flows[:1]
        assert bool(compare(before, after, published, callers).weakens) == is_slip, name


def test_paying_the_shown_total_for_each_line_weakens_the_flow():
    [before] = SHAPES["a shown list"].flows
    after = edited(before, {"pay": pay(amount="{{$.total}}", iban=ITEM["iban"])})
    assert weakens(before, after) == [
        "“Pay” can now send Sum for every item, in place of the item’s own Amount."
    ]
