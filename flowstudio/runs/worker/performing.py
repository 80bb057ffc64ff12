"""Performs one claimed call. Whatever happens, the run gets a reply."""

import logging
import time

from flowstudio.database.outages import outage_behind
from flowstudio.engine.core.effects import ToolCall, kind_of
from flowstudio.engine.core.outcomes import Elapsed, Failed, Reply, Succeeded
from flowstudio.language.failures import StepError
from flowstudio.runs.driving import Claim
from flowstudio.runs.handlers import Caller, on_call_ended, performers
from flowstudio.runs.log_context import about_run
from flowstudio.runs.worker.call_guard import CallGuard
from flowstudio.tools import registry
from flowstudio.web.problems import Problem

logger = logging.getLogger(__name__)


async def perform(claim: Claim, guard: CallGuard | None = None) -> Reply:
    with about_run(claim.caller.run_id):
        began = time.monotonic()
        reply = await _reply_to(claim, guard)
        for hear in on_call_ended:
            hear(claim.call, reply, time.monotonic() - began)
    return reply


async def _reply_to(claim: Claim, guard: CallGuard | None) -> Reply:
    call, performer = claim.call, performers.get(kind_of(claim.call))
    if performer is None:
        return Failed(call.id, "unavailable", "This installation cannot perform this kind of step.")
    try:
        guard, work = guard or CallGuard(), performer(call, claim.caller)
        return await guard.hold(work if call.repeatable else guard.while_leased(work), call.timeout_ms / 1000)
    except StepError as error:
        return Failed(call.id, error.kind, error.message)
    except Problem as problem:  # such as file storage that is away, perhaps after something was sent
        return Failed(call.id, "interrupted", problem.detail)
    except TimeoutError:
        return Elapsed(call.id)
    except Exception as error:
        if outage := outage_behind(error):
            return Failed(call.id, "interrupted", outage)
        logger.exception("The step %r of the run %s broke.", call.step, claim.caller.run_id)
        return Failed(
            call.id, "interrupted", "The call broke in an unforeseen way. The server's log says how."
        )


async def use_tool(call: ToolCall, caller: Caller) -> Succeeded:
    context = registry.ToolCall(
        caller.workspace_id,
        str(caller.run_id),
        call.key,
        call.timeout_ms,
        caller.flow_of(call),
        call.agent_id,
    )
    value = await registry.perform(call.tool, call.input, context)
    return Succeeded(call.id, value, notices=tuple(map(context.scrub, context.notices)))
