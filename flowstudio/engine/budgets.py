"""Budgets. A step is charged to its own flow or team and to every caller, so each of them bounds it."""

from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import Timer
from flowstudio.engine.execution import TOP, Failure, Frame, Meter
from flowstudio.language.failures import ErrorKind
from flowstudio.language.flow import Budget
from flowstudio.language.steps import TeamStep
from flowstudio.language.values import Number


class BudgetError(Exception):
    """No `onFailure` inside the flow that owns the budget sees this."""

    def __init__(self, owner: Frame, failure: Failure) -> None:
        super().__init__(failure.message)
        self.owner, self.failure = owner, failure


def _meter(draft: Draft, owner: Frame) -> Meter:
    return owner.meter or draft.head.meter


def _budget(draft: Draft, owner: Frame) -> Budget:
    if owner.kind == "team" and isinstance(step := draft.step_of(owner), TeamStep):
        return draft.top.teams[step.team_id].budget
    return draft.flow_of(owner).definition.budget


def spend_step(draft: Draft, frame: Frame) -> None:
    """Raises for the outermost flow that has nothing left."""
    meters = []
    for owner_id in frame.flow_frames:
        owner = draft.frame(owner_id)
        meter, budget = _meter(draft, owner), _budget(draft, owner)
        if meter.steps >= budget.max_steps:
            trail = " → ".join(f"“{title}”" for title in draft.trail)
            message = f"used all {budget.max_steps:,} of its steps. The last were {trail}."
            raise _used_up(owner, frame, "budget-steps", message)
        if budget.max_cost_minor_units is not None and meter.cost >= budget.max_cost_minor_units:
            raise _used_up(owner, frame, "budget-cost", "reached its spending limit.")
        if budget.max_wall_clock_ms is not None and draft.now - meter.started_at >= budget.max_wall_clock_ms:
            raise out_of_time(owner, frame)
        meters.append(meter)
    for meter in meters:
        meter.steps += 1


def spend_money(draft: Draft, flow_frames: tuple[int, ...], cost: Number) -> None:
    if cost > 0:
        draft.head.meter.cost += cost
        for owner_id in flow_frames:
            if owner_id != TOP and (owner := draft.find(owner_id)):
                _meter(draft, owner).cost += cost


def out_of_time(owner: Frame, at: Frame) -> BudgetError:
    return _used_up(owner, at, "budget-time", "ran past its time limit.")


def _used_up(owner: Frame, at: Frame, kind: ErrorKind, predicate: str) -> BudgetError:
    subject = "The team" if owner.kind == "team" else "The flow"
    return BudgetError(owner, Failure(kind, at.step, f"{subject} {predicate}"))


def deadline_of(draft: Draft, frame: Frame) -> int | None:
    if frame.id != frame.flow_frames[-1]:
        return None
    limit = _budget(draft, frame).max_wall_clock_ms
    return None if limit is None else _meter(draft, frame).started_at + limit


def set_deadline(draft: Draft, frame: Frame) -> None:
    if (due := deadline_of(draft, frame)) is not None:
        draft.open(Timer(id=f"{frame.id}.deadline", frame=frame.id, step=None, due_at=due, purpose="limit"))


def clear_deadline(draft: Draft, frame: Frame) -> None:
    if deadline_of(draft, frame) is not None:
        draft.close(f"{frame.id}.deadline", "stopped")
