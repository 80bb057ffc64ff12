"""The one nesting mechanism: a called flow, a loop's pass, a map's item and a branch are each a frame.
So are a team, an agent at work and each of its tool calls.

This file starts and resumes frames. `joins.py` hears of their ends.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal

from flowstudio.engine import budgets, calls, state, transcript
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import FlowCall, Timer
from flowstudio.engine.execution import Frame, Items, Meter, Nest, Scope, as_part, items_key
from flowstudio.language import door
from flowstudio.language.failures import StepError
from flowstudio.language.faults import FaultsError
from flowstudio.language.paths import value_at
from flowstudio.language.steps import LoopStep, MapStep, ParallelStep, Step, SubflowStep
from flowstudio.language.values import Json, JsonObject, json_type

NestingStep = SubflowStep | LoopStep | MapStep | ParallelStep


def begin(draft: Draft, frame: Frame, step: NestingStep) -> None:
    """A further attempt finds the nest of the last one, and goes on with what did not succeed."""
    if frame.nest is None:
        count = 1
        if isinstance(step, SubflowStep):
            calls.check_depth(draft, frame, step.flow_id)
            if step.flow_id not in draft.top.called:
                given = state.filled(draft, frame, step.input)
                calls.send(draft, frame, FlowCall(**calls.call_keys(draft, frame, step), input=given))
                return
        elif isinstance(step, MapStep):
            items = _items(draft, frame, step)
            draft.changed[items_key(frame.id)], count = Items(values=items), len(items)
        elif isinstance(step, ParallelStep):
            count = len(step.branches)
        frame.nest = new_nest(draft, count)
    draft.tell(frame, "step-started", attempt=frame.attempt, count=frame.nest.count)
    enter(draft, frame, step, frame.nest)
    fill(draft, frame, step, frame.nest)


def enter(draft: Draft, frame: Frame, step: Step, nest: Nest) -> None:
    """The frame now waits for those in its nest. A step's time limit bounds them all."""
    frame.status, nest.cursor, nest.active, nest.cost = "waiting", 0, 0, 0
    if step.timeout_ms and frame.home is None:
        nest.limit_at = draft.now + step.timeout_ms
        origin = draft.origin(frame) | {"id": f"{frame.id}.limit"}
        draft.open(Timer(**origin, due_at=nest.limit_at, purpose="limit"))


def new_nest(draft: Draft, count: int) -> Nest:
    first = draft.head.next_frame
    draft.head.next_frame += count
    return Nest(first=first, count=count)


def items_of(draft: Draft, frame: Frame) -> list[Json]:
    return as_part(Items, draft.part(items_key(frame.id))).values


def fill(draft: Draft, frame: Frame, step: NestingStep, nest: Nest) -> None:
    width = step.concurrency if isinstance(step, MapStep) else nest.count
    if draft.head.scripted is not None:
        width = 1
    fill_with(draft, nest, width, partial(_start, draft, frame, step, nest))


def fill_with(draft: Draft, nest: Nest, width: int, start: Callable[[int], None]) -> None:
    """Starts or resumes frames until `width` of them run side by side. `start` is given the index."""
    while nest.active < width and nest.cursor < nest.count:
        index = nest.cursor
        nest.cursor += 1
        if index == nest.started:
            start(index)
            nest.started += 1
        elif (child := draft.frame(nest.first + index)).status == "completed":
            continue
        else:
            resume(draft, child)
            transcript.tell_resumed(draft, child)
        nest.active += 1


def hear_again_if_idle(draft: Draft, frame: Frame) -> None:
    """For a retry of a step whose one inner frame succeeded, but whose result could not be kept."""
    if (nest := frame.nest) and not nest.active:
        nest.active = 1
        draft.ended.append(draft.frame(nest.first))


def add_inner(draft: Draft, parent: Frame, kind: Literal["team", "agent", "call"], index: int) -> Frame:
    """A frame that works for its parent's step, and has no steps or state of its own."""
    assert parent.nest is not None
    child = Frame(id=parent.nest.first + index, kind=kind, status="ready", step=parent.step, parent=parent.id)
    child.flow_id, child.flow_frames, child.scope = parent.flow_id, parent.flow_frames, parent.scope
    child.home = parent.id if parent.home is None else parent.home
    draft.add(child)
    return child


def resume(draft: Draft, frame: Frame) -> None:
    frame.tries = 0
    budgets.set_deadline(draft, frame)
    draft.wake(frame)


def _items(draft: Draft, frame: Frame, step: MapStep) -> list[Json]:
    items = value_at(step.over, state.reader(draft, frame)) if isinstance(step.over, str) else step.over
    if type(items) is not list:
        name = str(step.over).removeprefix("$.")
        raise StepError("missing-value", f"“{name}” should be a list, but holds {json_type(items)}.")
    if len(items) > step.max:
        raise StepError("too-many", f"The list has {len(items):,} items, and this step takes {step.max:,}.")
    return items


def _start(draft: Draft, parent: Frame, step: NestingStep, nest: Nest, index: int) -> None:
    number = nest.first + index
    child = Frame(id=number, kind="pass", status="ready", step="", parent=parent.id, scope=number)
    child.flow_id, child.flow_frames = parent.flow_id, parent.flow_frames
    values: JsonObject = {}
    outer = parent.scope if nest.scope is None else nest.scope
    match step:
        case SubflowStep():
            called = draft.top.called[step.flow_id].definition
            try:
                values = door.convert(called.input, state.filled(draft, parent, step.input))
            except FaultsError as error:
                raise StepError(
                    "schema", f"The input does not fit the flow “{called.name}”. {error}"
                ) from None
            state.open_scope(draft, number, Scope(values=values))
            child.kind, child.step, child.meter = "subflow", called.start, Meter(started_at=draft.now)
            child.flow_id, child.flow_frames = step.flow_id, (*parent.flow_frames, number)
            budgets.set_deadline(draft, child)
        case LoopStep():
            child.step, child.scope, child.remarks = step.start, parent.scope, nest.remarks
        case MapStep():
            values = {step.as_: items_of(draft, parent)[index]}
            state.open_scope(draft, number, Scope(values={}, parent=outer, given=values))
            child.kind, child.step = "item", step.start
        case ParallelStep():
            state.open_scope(draft, number, Scope(values={}, parent=outer))
            child.kind, child.step = "branch", step.branches[index].start
    draft.add(child)
    tell_start(draft, parent, child, values)


def tell_start(draft: Draft, parent: Frame, child: Frame, values: JsonObject) -> None:
    step, nest = draft.step_of(parent), parent.nest
    assert nest is not None
    index = nest.passes if child.kind == "pass" else child.id - nest.first
    told: JsonObject = {"parent": parent.id, "kind": child.kind, "index": index, "values": values}
    if isinstance(step, SubflowStep):
        told["flowId"] = step.flow_id
    elif isinstance(step, ParallelStep):
        told["name"] = step.branches[index].name
    draft.tell(child, "frame-started", step=step.name, **told)
