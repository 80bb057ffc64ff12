"""Performs one claimed call. Whatever happens, the run gets a reply."""

import asyncio
import logging
from collections.abc import Awaitable

from msgspec.structs import replace

from flowstudio.engine.effects import ToolCall, kind_of
from flowstudio.engine.outcomes import Elapsed, Failed, Reply, Succeeded
from flowstudio.language.failures import StepError
from flowstudio.runs.driving import Claim
from flowstudio.runs.handlers import Caller, performers
from flowstudio.tools import registry

logger = logging.getLogger(__name__)


class Leash:
    """Ends a call at its time limit, or sooner once it is pulled."""

    def __init__(self) -> None:
        self.pulled = False
        self._limit: asyncio.Timeout | None = None

    def pull(self) -> None:
        if self._limit and not self._limit.expired():
            self._limit.reschedule(0)
        self.pulled = True

    async def hold(self, work: Awaitable[Succeeded | Failed], seconds: float) -> Reply:
        try:
            async with asyncio.timeout(0 if self.pulled else seconds) as limit:
                self._limit = limit
                reply = await work
        finally:
            self._limit = None
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError  # a shutdown: the call is still owed
        if limit.expired() and not self.pulled and isinstance(reply, Failed):
            return replace(reply, kind="timeout", message="There was no reply in time.")
        return reply


async def perform(claim: Claim, leash: Leash | None = None) -> Reply:
    call, performer = claim.call, performers.get(kind_of(claim.call))
    if performer is None:
        return Failed(call.id, "unavailable", "This installation cannot perform this kind of step.")
    try:
        return await (leash or Leash()).hold(performer(call, claim.caller), call.timeout_ms / 1000)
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
    context = registry.ToolCall(
        caller.workspace_id,
        str(caller.run_id),
        call.key,
        call.timeout_ms,
        caller.flow_of(call),
        call.agent_id,
    )
    return Succeeded(call.id, await registry.perform(call.tool, call.input, context))
