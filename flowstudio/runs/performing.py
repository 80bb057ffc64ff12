"""Performs one claimed call. Whatever happens, the run gets a reply."""

import asyncio
import logging

from flowstudio.engine.effects import ToolCall, kind_of
from flowstudio.engine.outcomes import Elapsed, Failed, Reply, Succeeded
from flowstudio.language.failures import StepError
from flowstudio.runs.driving import Claim
from flowstudio.runs.handlers import Caller, performers
from flowstudio.tools import registry

logger = logging.getLogger(__name__)


async def perform(claim: Claim) -> Reply:
    call, performer = claim.call, performers.get(kind_of(claim.call))
    if performer is None:
        return Failed(call.id, "unavailable", "This installation cannot perform this kind of step.")
    try:
        async with asyncio.timeout(call.timeout_ms / 1000):
            return await performer(call, claim.caller)
    except StepError as error:
        return Failed(call.id, error.kind, error.message)
    except TimeoutError:
        return Elapsed(call.id)
    except Exception:
        logger.exception("The step %r of the run %s broke.", call.step, claim.caller.run_id)
        return Failed(
            call.id, "interrupted", "The call broke in an unforeseen way. The server's log says how."
        )


async def use_tool(call: ToolCall, caller: Caller) -> Succeeded:
    context = registry.ToolCall(caller.workspace_id, str(caller.run_id), call.key, call.timeout_ms)
    return Succeeded(call.id, await registry.perform(call.tool, call.input, context))
