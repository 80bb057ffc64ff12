"""Calls that were held back, and end the whole run.

A call that lacks its approvals is refused. One whose run came from a backup, and may have made it already, is
in doubt like any other. Either way the run must stop: a failure route that went on, or an agent that was
told of the failure, would end the run without the payment and without a question.
"""

from typing import NoReturn

from msgspec.structs import replace

from flowstudio.engine.agents import transcript
from flowstudio.engine.core import budgets, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import ToolCall
from flowstudio.engine.core.events import ToolUseStatus
from flowstudio.engine.core.execution import (
    TOP,
    AgentFrame,
    Failure,
    Frame,
    InnerFrame,
    ToolUseFrame,
    Wait,
    as_part,
)

HELD_MESSAGE = "This run was restored from a backup, and may have made this call after that was taken."


def hold(context: ExecutionContext, frame: Frame, call: ToolCall, failure: Failure) -> None:
    frame.doubt = replace(call, held=True)
    if not any(_would_go_on(context, around) for around in context.ancestry(frame)):
        transitions.fail(context, frame, failure)
        return
    _end_run(context, frame, failure, "interrupted")


def refuse(context: ExecutionContext, frame: Frame, wait: Wait, failure: Failure) -> NoReturn:
    if wait.once and wait.once.confirmed:  # it may have happened before, so a retry must keep its key
        frame.resend = wait.once
    _end_run(context, frame, failure, "refused")


def _end_run(context: ExecutionContext, frame: Frame, failure: Failure, status: ToolUseStatus) -> NoReturn:
    if isinstance(frame, ToolUseFrame):
        agent = as_part(AgentFrame, context.frame(frame.parent or 0))
        transcript.emit_call(context, agent, frame.use, status, result=failure.message)
    else:
        context.emit(transitions.failed_event(frame, failure, {"action": "fail"}))
    frame.status = "ready"  # its step has failed, so it is not reported as stopped too
    raise budgets.BudgetError(context.frame(TOP), failure)  # which, as a spent budget does, ends the run


def _would_go_on(context: ExecutionContext, frame: Frame) -> bool:
    policy = context.step_of(frame).on_failure
    return isinstance(frame, InnerFrame) or bool(policy and (policy.action == "skip" or policy.next))
