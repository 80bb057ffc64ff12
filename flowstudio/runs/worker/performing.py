"""Performs one claimed call. Whatever happens, the run gets a reply."""

import asyncio
import logging
import time
from zoneinfo import ZoneInfo

from flowstudio.database.outages import outage_behind
from flowstudio.engine.core.effects import Call, ToolCall, kind_of
from flowstudio.engine.core.outcomes import EffectResult, Elapsed, Failed, Succeeded
from flowstudio.language.failures import IN_DOUBT_KINDS, StepError
from flowstudio.language.moments import using_zone
from flowstudio.language.rules import targets_of
from flowstudio.runs.driving import Claim
from flowstudio.runs.handlers import Caller, on_call_ended, performers
from flowstudio.runs.log_context import about_run
from flowstudio.runs.worker.call_guard import CallGuard
from flowstudio.tools import declaration, registry
from flowstudio.web.problems import Problem

logger = logging.getLogger(__name__)


async def perform(claim: Claim, guard: CallGuard | None = None) -> EffectResult:
    with about_run(claim.caller.run_id):
        began = time.monotonic()
        reply = await _reply_to(claim, guard)
        for listener in on_call_ended:
            listener(claim.call, reply, time.monotonic() - began)
    return reply


async def _reply_to(claim: Claim, guard: CallGuard | None) -> EffectResult:
    call, performer = claim.call, performers.get(kind_of(claim.call))
    if performer is None:
        return Failed(call.id, "unavailable", "This installation cannot perform this kind of step.")
    try:
        guard, work = guard or CallGuard(), performer(call, claim.caller)
        return await guard.run(work if call.repeatable else guard.while_leased(work), call.timeout_ms / 1000)
    except TimeoutError:
        return Elapsed(call.id)
    except Exception as error:
        return _failure_of(error, call, claim.caller)


def _failure_of(error: BaseException, call: Call, caller: Caller) -> Failed:
    if isinstance(error, StepError):
        return Failed(call.id, error.kind, error.message)
    if isinstance(error, Problem):  # such as file storage that is away, perhaps after something was sent
        return Failed(call.id, "interrupted", error.detail)
    if isinstance(error, TimeoutError | asyncio.CancelledError):
        return Failed(call.id, "timeout", "Its time ran out before it could leave.")
    if outage := outage_behind(error):
        return Failed(call.id, "interrupted", outage)
    logger.error("The step %r of the run %s broke.", call.step, caller.run_id, exc_info=error)
    return Failed(call.id, "interrupted", "The call broke in an unforeseen way. The server's log says how.")


async def use_tool(call: ToolCall, caller: Caller) -> Succeeded:
    # A plug-in can open any connection, also one that its input does not name.
    tool = caller.flow.tools.get(call.tool)
    checked = [target.name for target in targets_of(tool, call.input)] if tool and tool.is_plugin else None
    context = declaration.ToolCall(
        caller.workspace_id,
        str(caller.run_id),
        call.key,
        call.timeout_ms,
        caller.flow_of(call),
        call.agent_id,
        checked,
    )
    try:
        with using_zone(ZoneInfo(caller.zone)):
            value = await registry.perform(call.tool, call.input, context)
    except (Exception, asyncio.CancelledError) as error:
        if call.repeatable or context.departure.begun:
            raise
        failure = _failure_of(error, call, caller)
        if failure.kind not in IN_DOUBT_KINDS:
            raise
        raise StepError("step-failed", f"Nothing was sent. {failure.message}") from None
    return Succeeded(call.id, value, notices=tuple(map(context.scrub, context.notices)))
