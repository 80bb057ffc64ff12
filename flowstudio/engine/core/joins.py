"""What a nesting step does when a frame inside it ends."""

from flowstudio.engine.agents import steps
from flowstudio.engine.core import nesting, state, stopping, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Ending, Failure, Frame, Nest, StepFrame
from flowstudio.language.failures import ErrorKind
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.steps import LoopStep, MapStep, ParallelStep, SubflowStep
from flowstudio.language.values import Json, JsonObject, measure, too_large

_STOPPED = "It was stopped, because other work beside it failed."


def child_ended(context: ExecutionContext, frame: Frame, nest: Nest, child: Frame, ending: Ending) -> None:
    nest.active -= 1
    if not (isinstance(frame, StepFrame) and isinstance(child, StepFrame)):
        steps.child_ended(context, frame, nest, child, ending)
        return
    match step := context.step_of(frame):
        case SubflowStep():
            _flow_ended(context, frame, step, ending)
        case LoopStep() if ending.error:
            transitions.fail(context, frame, ending.error)
        case LoopStep():
            _pass_ended(context, frame, step, nest, child)
        case MapStep() | ParallelStep():
            if ending.error is None:
                # Counted as they end, so that a long list cannot fill the disk before its join.
                nest.size += state.scope_of(context, child.scope).size + measure(ending.output)
                if nest.size > 2 * MAX_STATE_SIZE:
                    raise too_large()
            if ending.error and step.fail_fast:
                stopping.stop_inside(context, frame)
                nest.active, nest.cursor = 0, nest.count
            nesting.fill(context, frame, step, nest)
            join_if_idle(context, frame, step)


def _flow_ended(context: ExecutionContext, frame: StepFrame, step: SubflowStep, ending: Ending) -> None:
    if error := ending.error:
        kind: ErrorKind = error.kind if error.kind in ("escalated", "depth") else "child"
        message = (
            f"The flow “{context.top_flow.called[step.flow_id].definition.name}” failed. {error.message}"
        )
        transitions.fail(
            context, frame, Failure(kind, step.name, error.message if kind == "depth" else message)
        )
    else:
        result = ending.outcome if ending.output is None else ending.output
        transitions.complete(context, frame, step, result, ending=ending)


def _pass_ended(
    context: ExecutionContext, frame: StepFrame, step: LoopStep, last: Nest, child: StepFrame
) -> None:
    stopping.drop_inside(context, frame)
    nest = frame.nest = nesting.new_nest(context, 1)
    nest.passes = last.passes + 1
    nest.limit_at = last.limit_at
    nest.remarks = child.remarks
    if state.evaluate(context, frame, step.until):
        transitions.complete(
            context, frame, step, {"converged": True, "stop": "until", "iterations": nest.passes}
        )
        return
    gave_up = step.give_up is not None and state.evaluate(context, frame, step.give_up)
    if not gave_up and nest.passes < step.max:
        nesting.fill(context, frame, step, nest)
        return
    result = {"converged": False, "stop": "give-up" if gave_up else "max", "iterations": nest.passes}
    how = "gave up" if gave_up else "still had not reached its goal"
    failure = Failure("unconverged", step.name, f"“{step.screen_title}” {how} after round {nest.passes:,}.")
    nest.passes = 0  # a retry gets as many passes again
    assigned = {step.assign_to: result} if step.assign_to else {}
    transitions.fail(context, frame, failure, assign_partial=lambda: state.assign(context, frame, assigned))


def join_if_idle(context: ExecutionContext, frame: StepFrame, step: MapStep | ParallelStep) -> None:
    nest = frame.nest
    if nest is None or nest.active:
        return
    children = stopping.children(context, frame)
    entries = [_entry(context, child) for child in children]
    entries += [_cancelled(step.name)] * (nest.count - nest.started)
    result: Json
    if isinstance(step, MapStep):
        items = nesting.items_of(context, frame)
        result = [{"item": item, **entry} for item, entry in zip(items, entries, strict=True)]
    else:
        result = {branch.name: entry for branch, entry in zip(step.branches, entries, strict=True)}

    branch_values = [
        state.scope_of(context, child.scope).values
        for child in (children if isinstance(step, ParallelStep) else ())
        if child.status == "completed"
    ]

    def merge_branches() -> None:
        for values in branch_values:
            state.assign(context, frame, values)

    if all(entry["ok"] for entry in entries):
        merge_branches()
        transitions.complete(context, frame, step, result)
        return
    failure = _failure(step, entries)

    def assign_partial() -> None:
        own = (step.assign_to, step.on_failure.assign_to if step.on_failure else None)
        if keys := [*(key for values in branch_values for key in values), *filter(None, own)]:
            state.snapshot(
                context, frame, nest, (child for child in children if child.status != "completed"), keys
            )
        merge_branches()
        if step.assign_to and failure.kind == "child":
            state.assign(context, frame, {step.assign_to: result})

    transitions.fail(context, frame, failure, assign_partial=assign_partial)


def _entry(context: ExecutionContext, child: Frame) -> JsonObject:
    ending = child.ending
    if ending is None or child.status == "stopped":
        return _cancelled(child.step)
    if ending.error:
        return {"ok": False, "error": ending.error.as_json()}
    output = state.scope_of(context, child.scope).values if ending.output is None else ending.output
    return {"ok": True, **({"outcome": ending.outcome} if ending.outcome else {}), "output": output}


def _cancelled(step: str) -> JsonObject:
    return {"ok": False, "error": Failure("cancelled", step, _STOPPED).as_json()}


def _failure(step: MapStep | ParallelStep, entries: list[JsonObject]) -> Failure:
    errors = [(index, entry["error"]) for index, entry in enumerate(entries) if not entry["ok"]]
    index, worst = min(
        errors, key=lambda error: (error[1]["kind"] != "escalated", error[1]["kind"] == "cancelled")
    )
    which = f"Item {index + 1}" if isinstance(step, MapStep) else f"“{step.branches[index].name}”"
    message = f"{len(errors):,} of {len(entries):,} did not succeed. {which} failed: {worst['message']}"
    return Failure("escalated" if worst["kind"] == "escalated" else "child", step.name, message)
