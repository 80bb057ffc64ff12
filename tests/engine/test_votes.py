"""Quorum, veto and exclusions, with no database."""

import pytest

from flowstudio.engine import simulate
from flowstudio.tools.registry import signatures
from tests.support.flows import flow
from tests.support.runs import ask


def votes(*cast, **more):
    return {"votes": [dict(zip(("by", "value"), vote.split(), strict=True)) for vote in cast], **more}


def play(*steps, **outcomes):
    return simulate({"flow": flow("f", *steps), "outcomes": outcomes}, signatures()).result


@pytest.mark.parametrize(
    ("keys", "outcome", "answer"),
    [
        ({"quorum": 2}, votes("ann yes"), "waiting"),
        ({"quorum": 2}, votes("ann yes", "ann yes"), "waiting"),
        ({"quorum": 2}, votes("ann yes", "bob no", "cy no"), "no"),
        ({"quorum": 3, "veto": "no"}, votes("ann yes", "bob no", "cy yes"), "no"),
        ({"excludeStarter": True}, votes("starter yes", "bob no"), "no"),
        ({"quorum": 2, "timeoutMs": 5, "default": "no"}, votes("ann yes", timeout=True), "no"),
        ({"quorum": 2}, {"value": "yes"}, "yes"),
    ],
)
def test_a_scenario_counts_votes_by_the_cards_rules(keys, outcome, answer):
    result = play(ask(assignTo="answer", **keys), ask=[outcome])
    assert result["state"].get("answer", result["status"]) == answer


def each(name, step, **more):
    return {"name": name, "kind": "map", "over": [1, 2], "steps": [step], "start": step["name"], **more}


def test_a_step_that_excludes_its_own_answerers_does_not_look_at_other_items():
    both = play(each("each", ask(excludeAnswerersOf=["ask"])), ask=[votes("ann yes")] * 2)
    assert both["status"] == "completed"


def test_whoever_answered_about_any_item_is_barred_after_the_for_each():
    check = ask("check", excludeAnswerersOf=["ask"], detailsTo="how")
    asked = [votes("ann yes"), votes("bob yes")]
    result = play(
        each("each", ask(), next="check"), check, ask=asked, check=[votes("ann yes", "bob yes", "cy no")]
    )
    assert result["state"]["how"]["by"] == "cy"
