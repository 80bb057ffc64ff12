"""*Retry from here*: a failed run goes on, as a new run, from where it failed."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from flowstudio.engine.agents import transcript
from flowstudio.engine.core import nesting, state, stopping
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import ToolCall
from flowstudio.engine.core.execution import (
    TOP,
    Advance,
    Execution,
    Frame,
    InnerFrame,
    Meter,
    StepFrame,
    TeamFrame,
)
from flowstudio.engine.core.interpreter import run_until_blocked
from flowstudio.engine.rules.book import NO_RULES, RuleBook
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.values import Json, JsonObject


class SendAgain(Struct, frozen=True):
    """It did not happen, or the service drops a repeated key."""


class ItHappened(Struct, frozen=True):
    result: Json


Decision = SendAgain | ItHappened


def _frames(context: ExecutionContext) -> list[Frame]:
    top = context.frame(TOP)
    return [top, *stopping.descendants(context, top)]


def calls_in_doubt(flow: CheckedFlow, execution: Execution) -> list[ToolCall]:
    """The calls of a failed run that a person must decide on before it can go on."""
    return [frame.doubt for frame in _frames(ExecutionContext(flow, execution, 0)) if frame.doubt]


def retry(
    flow: CheckedFlow,
    execution: Execution,
    decisions: Mapping[str, Decision],
    now: int,
    *,
    facts: JsonObject,
    rules: RuleBook = NO_RULES,
) -> Advance:
    """The new run has fresh budgets. `decisions` goes by effect id; a call without one stays in doubt."""
    context = ExecutionContext(flow, execution, now, rules)
    context.head.facts = facts
    context.head.ending = None
    context.head.meter = Meter(started_at=now)
    for frame in _frames(context):
        _emit_inherited(context, frame)
        if isinstance(frame, InnerFrame):
            frame.halted = False
        if isinstance(frame, StepFrame | TeamFrame) and frame.meter:
            frame.meter = Meter(started_at=now)
        if frame.doubt and (decision := decisions.get(frame.doubt.id)) is not None:
            if isinstance(decision, ItHappened):
                frame.late = (decision.result,)
            else:
                frame.resend = replace(frame.doubt, held=False, confirmed=True)
            frame.doubt = frame.ending = None
    nesting.resume(context, context.frame(TOP))
    return run_until_blocked(context, paused=False)


def _emit_inherited(context: ExecutionContext, frame: Frame) -> None:
    """Emits the events of an inherited frame, so that the new run's history stands on its own."""
    if frame.parent is None or not isinstance(frame, StepFrame):
        return
    parent, scope = context.frame(frame.parent), state.scope_of(context, frame.scope)
    nesting.emit_start(context, parent, frame, scope.given)
    if frame.scope == frame.id and scope.values:
        context.emit({"type": "assigned", **frame.location, "values": scope.values})
    if frame.status == "completed" and frame.ending:
        transcript.emit_end(context, frame, frame.ending)
