"""Keeps a model from sending again, under a new key, a call that may have gone through."""

import json
from hashlib import sha256

from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Nest, ToolUseFrame
from flowstudio.language.failures import IN_DOUBT_KINDS, StepError
from flowstudio.language.templates import spell
from flowstudio.language.values import JsonObject


def note_if_in_doubt(context: ExecutionContext, call: ToolUseFrame) -> None:
    error = call.ending and call.ending.error
    if error and error.kind in IN_DOUBT_KINDS and call.attempt:
        arguments = call.use.read_arguments()
        if _changes_something(context, call, arguments):
            _nest_of_step(context, call).in_doubt += ((call.use.name, _digest(arguments)),)


def check(context: ExecutionContext, call: ToolUseFrame, arguments: JsonObject) -> bool:
    """Refuses the same call. Gives whether a person must approve this one, which may be it in other words."""
    earlier = [digest for tool, digest in _nest_of_step(context, call).in_doubt if tool == call.use.name]
    if not earlier or not _changes_something(context, call, arguments):
        return False
    if _digest(arguments) in earlier:
        raise StepError("step-failed", "This was not sent: the same call may have gone through already.")
    return True


def _changes_something(context: ExecutionContext, call: ToolUseFrame, arguments: JsonObject) -> bool:
    tool = context.top_flow.tools.get(call.use.name)
    return tool is not None and not (tool.pure or tool.repeatable(arguments))


def _nest_of_step(context: ExecutionContext, call: ToolUseFrame) -> Nest:
    """It is shared by a team's members, and outlasts a retry of the step."""
    nest = context.frame(call.home).nest
    assert nest is not None
    return nest


def _digest(arguments: JsonObject) -> str:
    return sha256(json.dumps(arguments, sort_keys=True, default=spell).encode()).hexdigest()[:32]
