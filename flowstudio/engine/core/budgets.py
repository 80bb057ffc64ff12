"""Budgets. A step is charged to its own flow or team and to every caller, so each of them bounds it."""

from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Timer
from flowstudio.engine.core.execution import TOP, Failure, Frame, Meter, StepFrame, TeamFrame
from flowstudio.language.failures import ErrorKind
from flowstudio.language.flow import Budget
from flowstudio.language.steps import TeamStep
from flowstudio.language.values import Number


class BudgetError(Exception):
    """No `onFailure` inside the flow that owns the budget sees this."""

    def __init__(self, owner: Frame, failure: Failure) -> None:
        super().__init__(failure.message)
        self.owner = owner
        self.failure = failure


def _meter(context: ExecutionContext, owner: Frame) -> Meter:
    own = owner.meter if isinstance(owner, (StepFrame, TeamFrame)) else None
    return own or context.head.meter  # the top flow's is in the head, where lists of runs can read it


def _budget(context: ExecutionContext, owner: Frame) -> Budget:
    if isinstance(owner, TeamFrame) and isinstance(step := context.step_of(owner), TeamStep):
        return context.top_flow.teams[step.team_id].budget
    return context.flow_of(owner).definition.budget


def spend_step(context: ExecutionContext, frame: Frame) -> None:
    """Raises for the outermost flow that has nothing left."""
    meters = []
    for owner_id in frame.flow_frames:
        owner = context.frame(owner_id)
        meter, budget = _meter(context, owner), _budget(context, owner)
        if meter.steps >= budget.max_steps:
            trail = " → ".join(f"“{title}”" for title in context.trail)
            message = f"used all {budget.max_steps:,} of its steps. The last were {trail}."
            raise _used_up(owner, frame, "budget-steps", message)
        if budget.max_cost_minor_units is not None and meter.cost >= budget.max_cost_minor_units:
            raise out_of_money(owner, frame)
        if (
            budget.max_wall_clock_ms is not None
            and context.now - meter.started_at >= budget.max_wall_clock_ms
        ):
            raise out_of_time(owner, frame)
        meters.append(meter)
    for meter in meters:
        meter.steps += 1


def spend_money(context: ExecutionContext, flow_frames: tuple[int, ...], cost: Number) -> None:
    if cost > 0:
        context.head.meter.cost += cost
        for owner_id in flow_frames:
            if owner_id != TOP and (owner := context.find(owner_id)):
                _meter(context, owner).cost += cost


def ceilings_around(context: ExecutionContext, frame: Frame) -> tuple[int, ...]:
    """The frames of the flows and teams around it that limit their cost, outermost first."""
    owners = map(context.frame, frame.flow_frames)
    return tuple(owner.id for owner in owners if _budget(context, owner).max_cost_minor_units is not None)


def money_left(context: ExecutionContext, owner: Frame) -> Number:
    spent: Number = _meter(context, owner).cost
    return (_budget(context, owner).max_cost_minor_units or 0) - spent


def out_of_money(owner: Frame, at: Frame) -> BudgetError:
    return _used_up(owner, at, "budget-cost", "reached its spending limit.")


def out_of_time(owner: Frame, at: Frame) -> BudgetError:
    return _used_up(owner, at, "budget-time", "ran past its time limit.")


def _used_up(owner: Frame, at: Frame, kind: ErrorKind, predicate: str) -> BudgetError:
    subject = "The team" if isinstance(owner, TeamFrame) else "The flow"
    return BudgetError(owner, Failure(kind, at.step, f"{subject} {predicate}"))


def deadline_of(context: ExecutionContext, frame: Frame) -> int | None:
    if frame.id != frame.flow_frames[-1]:
        return None
    limit = _budget(context, frame).max_wall_clock_ms
    return None if limit is None else _meter(context, frame).started_at + limit


def set_deadline(context: ExecutionContext, frame: Frame) -> None:
    if (due := deadline_of(context, frame)) is not None:
        context.open(Timer(id=f"{frame.id}.deadline", frame=frame.id, step=None, due_at=due, purpose="limit"))


def clear_deadline(context: ExecutionContext, frame: Frame) -> None:
    if deadline_of(context, frame) is not None:
        context.close(f"{frame.id}.deadline", "stopped")
