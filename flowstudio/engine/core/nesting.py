"""The one nesting mechanism: a called flow, a loop's pass, a map's item and a branch are each a frame.
So are a team, an agent at work and each of its tool calls.

This file starts and resumes frames. `joins.py` handles their ends.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from flowstudio.engine.agents import transcript
from flowstudio.engine.core import budgets, calls, state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import FlowCall, Timer
from flowstudio.engine.core.events import FrameStarted
from flowstudio.engine.core.execution import Frame, Items, Meter, Nest, Scope, StepFrame, as_part, items_key
from flowstudio.language import coercion
from flowstudio.language.failures import StepError
from flowstudio.language.faults import FaultsError
from flowstudio.language.form_context import FormContext
from flowstudio.language.paths import value_at
from flowstudio.language.steps import LoopStep, MapStep, ParallelStep, Step, SubflowStep
from flowstudio.language.values import Json, JsonObject, json_type

NestingStep = SubflowStep | LoopStep | MapStep | ParallelStep


def begin(context: ExecutionContext, frame: Frame, step: NestingStep) -> None:
    """A further attempt finds the nest of the last one, and goes on with what did not succeed."""
    if frame.nest is None:
        count = 1
        if isinstance(step, SubflowStep):
            calls.check_depth(context, frame, step.flow_id)
            if step.flow_id not in context.top_flow.called:
                given = state.fill_value(context, frame, step.input)
                calls.send(context, frame, FlowCall(**calls.call_keys(context, frame, step), input=given))
                return
        elif isinstance(step, MapStep):
            items = _items(context, frame, step)
            context.changed[items_key(frame.id)], count = Items(values=items), len(items)
        elif isinstance(step, ParallelStep):
            count = len(step.branches)
        frame.nest = new_nest(context, count)
    context.emit_started(frame, count=frame.nest.count)
    enter(context, frame, step, frame.nest)
    fill(context, frame, step, frame.nest)


def enter(context: ExecutionContext, frame: Frame, step: Step, nest: Nest) -> None:
    """The frame now waits for those in its nest. A step's time limit bounds them all."""
    frame.status = "waiting"
    nest.cursor = 0
    nest.active = 0
    nest.cost = 0
    if step.timeout_ms and isinstance(frame, StepFrame):
        nest.limit_at = context.now + step.timeout_ms
        origin = context.origin(frame) | {"id": f"{frame.id}.limit"}
        context.open(Timer(**origin, due_at=nest.limit_at, purpose="limit"))


def new_nest(context: ExecutionContext, count: int) -> Nest:
    first = context.head.next_frame
    context.head.next_frame += count
    return Nest(first=first, count=count)


def items_of(context: ExecutionContext, frame: Frame) -> list[Json]:
    return as_part(Items, context.part(items_key(frame.id))).values


def fill(context: ExecutionContext, frame: Frame, step: NestingStep, nest: Nest) -> None:
    width = step.concurrency if isinstance(step, MapStep) else nest.count
    if context.head.scripted is not None:
        width = 1
    fill_with(context, nest, width, partial(_start, context, frame, step, nest))


def fill_with(context: ExecutionContext, nest: Nest, width: int, start: Callable[[int], None]) -> None:
    """Starts or resumes frames until `width` of them run side by side. `start` is given the index."""
    while nest.active < width and nest.cursor < nest.count:
        index = nest.cursor
        nest.cursor += 1
        if index == nest.started:
            start(index)
            nest.started += 1
        elif (child := context.frame(nest.first + index)).status == "completed":
            continue
        else:
            resume(context, child)
            transcript.emit_resumed(context, child)
        nest.active += 1


def rejoin_if_idle(context: ExecutionContext, frame: Frame) -> None:
    """For a retry of a step whose one inner frame succeeded, but whose result could not be kept."""
    if (nest := frame.nest) and not nest.active:
        nest.active = 1
        context.ended.append(context.frame(nest.first))


def inner_keys(parent: Frame, index: int) -> dict[str, Any]:
    """What every InnerFrame takes from its parent."""
    assert parent.nest is not None
    return {
        "id": parent.nest.first + index,
        "status": "ready",
        "step": parent.step,
        "parent": parent.id,
        "flow_id": parent.flow_id,
        "flow_frames": parent.flow_frames,
        "scope": parent.scope,
        "home": parent.location["frame"],
    }


def resume(context: ExecutionContext, frame: Frame) -> None:
    frame.tries = 0
    budgets.set_deadline(context, frame)
    context.wake(frame)


def _items(context: ExecutionContext, frame: Frame, step: MapStep) -> list[Json]:
    items = value_at(step.over, state.reader(context, frame)) if isinstance(step.over, str) else step.over
    if type(items) is not list:
        name = state.title_of(context, frame, str(step.over))
        raise StepError("missing-value", f"{name} should be a list, but holds {json_type(items)}.")
    if len(items) > step.max:
        raise StepError("too-many", f"The list has {len(items):,} items, and this step takes {step.max:,}.")
    return items


def _start(context: ExecutionContext, parent: Frame, step: NestingStep, nest: Nest, index: int) -> None:
    number = nest.first + index
    child = StepFrame(id=number, kind="pass", status="ready", step="", parent=parent.id, scope=number)
    child.flow_id, child.flow_frames = parent.flow_id, parent.flow_frames
    values: JsonObject = {}
    outer = parent.scope if nest.scope is None else nest.scope
    match step:
        case SubflowStep():
            called = context.top_flow.called[step.flow_id].definition
            given = state.fill_value(context, parent, step.input)
            form = FormContext(
                tools=context.top_flow.tools,
                zone=context.zone,
                holidays=context.head.holidays,
                now=context.now if context.head.scripted is None else None,
            )
            try:
                values = coercion.convert(called.input, given, entered=False, context=form)
            except FaultsError as error:
                raise StepError(
                    "schema", f"The input does not fit the flow “{called.name}”. {error}"
                ) from None
            state.open_scope(context, number, Scope(values=values))
            child.kind = "subflow"
            child.step = called.start
            child.meter = Meter(started_at=context.now)
            child.flow_id, child.flow_frames = step.flow_id, (*parent.flow_frames, number)
            budgets.set_deadline(context, child)
        case LoopStep():
            child.step = step.start
            child.scope = parent.scope
            child.remarks = nest.remarks
        case MapStep():
            values = {step.as_: items_of(context, parent)[index]}
            state.open_scope(context, number, Scope(values={}, parent=outer, given=values))
            child.kind, child.step = "item", step.start
        case ParallelStep():
            state.open_scope(context, number, Scope(values={}, parent=outer))
            child.kind, child.step = "branch", step.branches[index].start
    context.add(child)
    emit_start(context, parent, child, values)


def emit_start(context: ExecutionContext, parent: Frame, child: StepFrame, values: JsonObject) -> None:
    step, nest = context.step_of(parent), parent.nest
    assert nest is not None
    assert child.kind != "flow"
    index = nest.passes if child.kind == "pass" else child.id - nest.first
    event: FrameStarted = {
        "type": "frame-started",
        "step": step.name,
        "frame": child.id,
        "parent": parent.id,
        "kind": child.kind,
        "index": index,
        "values": values,
    }
    if isinstance(step, SubflowStep):
        event["flowId"] = step.flow_id
    elif isinstance(step, ParallelStep):
        event["name"] = step.branches[index].name
    context.emit(event)
