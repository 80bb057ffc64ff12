"""The most that a run can take, and the fewest steps in which it can end."""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from flowstudio.language.agents import Agent, Team
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.graphs import is_cycle
from flowstudio.language.checker.outline import Block, Node
from flowstudio.language.checker.routes import Routes
from flowstudio.language.steps import (
    AgentStep,
    BranchStep,
    CheckpointStep,
    DoneStep,
    LoopStep,
    MapStep,
    ParallelStep,
    SkippableStep,
    Step,
    SubflowStep,
    TeamStep,
    WaitStep,
)

# JavaScript's largest exact integer. A cost this high is reported as having no bound.
UNBOUNDED = 2**53


class Bounds(BaseModel):
    """The worst case. Each is null where nothing but the budget limits it."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, frozen=True)

    steps: int | None
    model_calls: int | None
    human_answers: int | None
    waiting_ms: int | None


class Cost(NamedTuple):
    steps: int = 0
    model_calls: int = 0
    human_answers: int = 0
    waiting_ms: int = 0

    def plus(self, other: Cost) -> Cost:
        return Cost(*map(int.__add__, self, other))

    def times(self, factor: int) -> Cost:
        return Cost(*(min(part * factor, UNBOUNDED) for part in self))

    def as_bounds(self) -> Bounds:
        return Bounds(**{name: part if part < UNBOUNDED else None for name, part in self._asdict().items()})


class Extent(NamedTuple):
    """The cost of a whole flow. The defaults stand for a flow that calls itself, or is missing."""

    worst: Cost = Cost(UNBOUNDED, UNBOUNDED, UNBOUNDED, UNBOUNDED)
    fewest_steps: int = 0


class CostEstimator:
    def __init__(self, routes: Mapping[Block, Routes], flows: Mapping[str, Extent], catalog: Catalog) -> None:
        self._routes = routes
        self._flows = flows
        self._catalog = catalog

    def worst(self, block: Block) -> Cost:
        routes = self._routes[block]
        onward: dict[Node, Cost] = {}
        cost = Cost()
        for component in reversed(routes.components):
            cost = _most([self._worst_visit(node) for node in component])
            if is_cycle(component, routes.successors):
                cost = cost.times(UNBOUNDED)
            later = [onward[to] for node in component for to in routes.successors[node] if to in onward]
            cost = cost.plus(_most(later))
            onward.update(dict.fromkeys(component, cost))
        return cost

    def _worst_visit(self, node: Node) -> Cost:
        step = node.step
        # A Finish counts as a step only if it can fail and be retried or skipped.
        if step is None or (isinstance(step, DoneStep) and node.action not in ("retry", "skip")):
            return Cost()
        cost = self._worst_attempt(step, node.bodies)
        if step.timeout_ms is not None and cost.waiting_ms > step.timeout_ms:
            cost = cost._replace(waiting_ms=step.timeout_ms)
        if (failure := step.on_failure) and failure.action == "retry":
            pauses = failure.backoff_ms * (2 ** (failure.max_attempts - 1) - 1)
            cost = cost.times(failure.max_attempts).plus(Cost(waiting_ms=pauses))
        return cost

    def _worst_attempt(self, step: Step, bodies: list[Block]) -> Cost:
        own = Cost(1)
        match step:
            case BranchStep():
                questions = sum(case.when is not None for case in step.cases)
                return Cost(max(1, questions), questions)
            case AgentStep():
                named = (self._catalog.agents.get(name) for name in step.among or [step.agent_id or ""])
                # A remembered conversation may have to be summarised before the first turn.
                first = step.memory is not None
                return _most(
                    [self._work([agent], agent.max_turns + first) if agent else Cost(1, 1) for agent in named]
                )
            case TeamStep():
                team = self._catalog.teams.get(step.team_id)
                return own.plus(self._teamwork(team)) if team else Cost(1, 1)
            case WaitStep():
                return Cost(1, waiting_ms=UNBOUNDED if step.for_ms is None else step.for_ms)
            case CheckpointStep():
                return Cost(1, human_answers=_most_votes(step), waiting_ms=UNBOUNDED)
            case SubflowStep():
                return own.plus(self._flows.get(step.flow_id, Extent()).worst)
            case LoopStep():
                return own.plus(self.worst(bodies[0]).times(step.max))
            case MapStep():
                items = step.max if isinstance(step.over, str) else len(step.over)
                per_item = self.worst(bodies[0])
                rounds = -(-items // step.concurrency)
                return own.plus(per_item.times(items)._replace(waiting_ms=per_item.waiting_ms * rounds))
            case ParallelStep():
                each = [self.worst(body) for body in bodies]
                return own.plus(
                    Cost(*map(sum, zip(*each, strict=True)))._replace(waiting_ms=_most(each).waiting_ms)
                )
        return own

    def _teamwork(self, team: Team) -> Cost:
        agents = []
        calls = 0
        for member in team.members:
            if agent := self._catalog.agents.get(member.agent_id):
                agents.append(agent)
                works_once = team.manager in (None, member.name)
                calls += min(agent.max_turns if works_once else UNBOUNDED, member.max_steps or UNBOUNDED)
        cost = self._work(agents, min(calls, team.budget.max_steps))
        return cost._replace(waiting_ms=min(cost.waiting_ms, team.budget.max_wall_clock_ms or UNBOUNDED))

    def _work(self, agents: list[Agent], calls: int) -> Cost:
        asks = any(self._may_ask(agent, name) for agent in agents for name in agent.tools)
        return Cost(calls, calls, UNBOUNDED * asks, UNBOUNDED * asks)

    def _may_ask(self, agent: Agent, name: str) -> bool:
        """After a call that may have gone through, a person is asked before the tool is called again."""
        tool = self._catalog.tools.get(name)
        return name in agent.needs_approval or bool(tool and not tool.pure)

    def fewest_steps(self, block: Block) -> int:
        """On the shortest route to an end; 0 if there is none."""
        routes = self._routes[block]
        turn = count()
        queue: list[tuple[int, int, Node | None]] = [(0, next(turn), block.first)] if block.first else []
        seen = set()
        while queue:
            spent, _, node = heappop(queue)
            if node is None:
                return spent
            if node not in seen:
                seen.add(node)
                spent += self._fewest_in(node)
                for other in [*routes.successors[node], *([None] if node in routes.endings else [])]:
                    heappush(queue, (spent, next(turn), other))
        return 0

    def _fewest_in(self, node: Node) -> int:
        match step := node.step:
            case DoneStep():
                return 0
            case SkippableStep() if step.skip_if is not None:
                return 1
            case SubflowStep():
                return 1 + self._flows.get(step.flow_id, Extent()).fewest_steps
            case MapStep():
                return (
                    1
                    if isinstance(step.over, str)
                    else 1 + len(step.over) * self.fewest_steps(node.bodies[0])
                )
        return 1 + sum(map(self.fewest_steps, node.bodies))


def _most(costs: list[Cost]) -> Cost:
    return costs[0] if len(costs) == 1 else Cost(*map(max, zip(*costs, strict=True)))


def _most_votes(step: CheckpointStep) -> int:
    """Every option may come one short of the quorum before one reaches it."""
    if step.quorum in (None, 1):
        return 1
    if step.options_from is not None:
        return UNBOUNDED
    options = len(step.options) if step.options else 2
    return ((step.quorum or 1) - 1) * (options - (step.veto is not None)) + 1
