"""Saved tests follow what an author renames: fields, choices, answers, steps and the names of results."""

from flowstudio.engine import Simulation
from flowstudio.flows.models import SavedTest
from flowstudio.language.checker.outline import as_list
from flowstudio.language.renames import Renames
from flowstudio.language.values import JsonObject, same
from flowstudio.web.bodies import Reply

_HOLD_NAMES = ("output", "message", "state", "effects", "cards")


class TestParts(Reply):
    input: JsonObject
    outcomes: JsonObject
    expect: JsonObject

    def is_that_of(self, test: SavedTest) -> bool:
        return all(same(part, getattr(test, key)) for key, part in self)


def follow_script(test: SavedTest, renames: Renames) -> TestParts:
    def follow(step: str, result: JsonObject) -> JsonObject:
        followed = {"value": renames.result(step, result["value"])} if "value" in result else {}
        if result.get("votes"):
            followed["votes"] = [follow(step, vote) for vote in result["votes"]]
        return result | followed

    outcomes = {
        renames.step(step): [follow(step, result) for result in results]
        for step, results in test.outcomes.items()
    }
    return TestParts(input=renames.input(test.input), outcomes=outcomes, expect=test.expect)


def follow_expectation(test: TestParts, simulation: Simulation, renames: Renames) -> TestParts:
    """Takes over each part of the result that differs only by a rename.

    What is sent to another system is never taken over, since that system has renamed nothing.
    """
    expect, result = test.expect, simulation.result
    followed = {
        key: result[key]
        for key in _HOLD_NAMES
        if key in expect and key in result and renames.explain(expect[key], result[key])
    }
    # A pure tool has no event for its start.
    calls = {event["step"] for event in simulation.events if event["type"] == "step-started"}
    if any(
        effect["step"] in calls and not same(expected.get("input"), effect.get("input"))
        for expected, effect in zip(as_list(expect.get("effects")), followed.get("effects", ()), strict=False)
    ):
        del followed["effects"]
    return test.model_copy(update={"expect": expect | followed})
