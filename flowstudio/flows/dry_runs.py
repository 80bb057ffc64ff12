"""Runs a draft on scripted results, within limits, so that a flow that goes round cannot hog the server."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from flowstudio.connections.rule_book import book_at
from flowstudio.engine import Simulation, TooLongError, simulate
from flowstudio.engine.core.effects import TransactionalCall
from flowstudio.engine.simulation.dry_run import Rehearsal, Scripted
from flowstudio.flows.catalog import called_by_draft
from flowstudio.flows.limits import MAX_DRY_RUN_EVENTS, MAX_DRY_RUN_SIZE
from flowstudio.flows.rule_keeping import find_standing
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.values import Json, measure
from flowstudio.tools.registry import signatures
from flowstudio.workspaces.models import User

# Added by the app `tables`. Given who tests, it makes a fresh copy of the tables that they may read.
rehearsals: list[Callable[[User], Rehearsal]] = []


class DryRuns:
    """The dry runs of one request. They share one allowance, and raise TooLongError past it."""

    def __init__(self, tester: User, definition: Json, *, now: int | None = None) -> None:
        workspace_id = tester.workspace_id
        self._tester = tester
        self._definition = definition
        self._workspace = tester.workspace
        self._now = now
        self._directory = cache(partial(find_standing, workspace_id))
        self._flows = called_by_draft(workspace_id, definition)
        self._tools = {name: self._metered(tool) for name, tool in signatures(workspace_id).items()}
        self._events_left, self._size_left = MAX_DRY_RUN_EVENTS, MAX_DRY_RUN_SIZE

    def run(self, input: Json, outcomes: Json, expect: Json) -> Simulation:
        allowed, self._events_left = self._events_left, 0
        if allowed <= 0:
            raise TooLongError("It was not run: the tests before it took too long.")
        scenario = {"flow": self._definition, "input": input, "outcomes": outcomes, "expect": expect}
        simulation = simulate(
            scenario,
            self._tools,
            flows=self._flows,
            max_events=allowed,
            zone=self._workspace.timezone,
            holidays=tuple(self._workspace.holidays),
            now=self._now,
            rules=book_at(self._workspace.id, self._workspace.rules_stamp),
            directory=self._directory,
            rehearse=self._rehearsal(),
        )
        self._events_left = allowed - len(simulation.events)
        return simulation

    def _rehearsal(self) -> Rehearsal:
        copies = [make(self._tester) for make in rehearsals]

        def rehearse(call: TransactionalCall) -> Scripted | None:
            if scripted := next(filter(None, (copy(call) for copy in copies)), None):
                self._count(scripted.value)
            return scripted

        return rehearse

    def _count(self, result: Json) -> Json:
        self._size_left -= measure(result)
        if self._size_left < 0:
            made = f"{MAX_DRY_RUN_SIZE // 1_000_000} MB"
            raise TooLongError(f"The test was stopped after {made} of results. Does the flow go round?")
        return result

    def _metered(self, tool: ToolSignature) -> ToolSignature:
        """Events keep every result, so a text that grows in a cycle fills memory long before their limit."""
        pure = tool.pure
        return tool if pure is None else replace(tool, pure=lambda given: self._count(pure(given)))
