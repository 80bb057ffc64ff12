"""Saved tests follow what an author renames: fields, choices, answers, steps and the names of results."""

from flowstudio.engine import Simulation
from flowstudio.flows.models import SavedTest
from flowstudio.language.checker.outline import as_list, as_object
from flowstudio.language.renames import Renames
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.web.bodies import Reply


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
    # A pure tool has no event for its start.
    calls = {event["step"] for event in simulation.events if event["type"] == "step-started"}

    def follow_visit(expected: Json, visit: JsonObject) -> Json:
        sends_other = visit["step"] in calls and not same(
            as_object(expected).get("input"), visit.get("input")
        )
        return visit if renames.explain(expected, visit) and not sends_other else expected

    followed = dict(test.expect)
    for key, expected in test.expect.items():
        found = simulation.result.get(key)
        if key in ("effects", "cards") and found and len(as_list(expected)) == len(found):
            followed[key] = list(map(follow_visit, expected, found))
        elif key in ("output", "message", "state") and renames.explain(expected, found):
            followed[key] = found
    return test.model_copy(update={"expect": followed})
