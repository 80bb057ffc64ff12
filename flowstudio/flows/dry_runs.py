"""Runs a draft on scripted results, within limits, so that a flow that goes round cannot hog the server."""

from flowstudio.engine.simulate import Simulation, TooLongError, simulate
from flowstudio.flows.catalog import called_by_draft
from flowstudio.flows.limits import MAX_DRY_RUN_EVENTS
from flowstudio.language.values import Json
from flowstudio.tools.registry import signatures


class DryRuns:
    """The dry runs of one request. They share one allowance of events, and raise TooLongError past it."""

    def __init__(self, workspace_id: int, definition: Json) -> None:
        self._definition = definition
        self._flows = called_by_draft(workspace_id, definition)
        self._events_left = MAX_DRY_RUN_EVENTS

    def run(self, input: Json, outcomes: Json, expect: Json) -> Simulation:
        allowed, self._events_left = self._events_left, 0
        if allowed <= 0:
            raise TooLongError(
                f"It was not run: the tests before it took over {MAX_DRY_RUN_EVENTS:,} events."
            )
        scenario = {"flow": self._definition, "input": input, "outcomes": outcomes, "expect": expect}
        simulation = simulate(scenario, signatures(), flows=self._flows, max_events=allowed)
        self._events_left = allowed - len(simulation.events)
        return simulation
