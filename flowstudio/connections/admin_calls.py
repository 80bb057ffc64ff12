"""Calls a connection's service while an admin waits. No transaction is open meanwhile."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import TypeVar

from flowstudio.connections.kinds import KINDS, OpenConnection
from flowstudio.connections.models import Toolset
from flowstudio.language.failures import StepError
from flowstudio.web.problems import Problem

TIMEOUT_SECONDS = 30

_Result = TypeVar("_Result")
logger = logging.getLogger(__name__)


def run_for_admin(work: Awaitable[_Result], connection: OpenConnection) -> _Result:
    """Raises StepError. Neither that nor the result holds a secret."""
    try:
        return connection.scrub(asyncio.run(asyncio.wait_for(work, TIMEOUT_SECONDS)))
    except StepError as error:
        raise StepError(error.kind, connection.scrub(error.message)) from None
    except TimeoutError:
        raise StepError("timeout", f"The service did not answer in {TIMEOUT_SECONDS} seconds.") from None
    except Exception:
        logger.exception("Reaching the connection %r broke.", connection.name)
        message = "The call broke in an unforeseen way. The server's log says how."
        raise StepError("step-failed", message) from None


def read_tools(connection: OpenConnection, description: bytes | None) -> Toolset | None:
    kind = KINDS[connection.kind]
    if description is not None and not kind.takes_description:
        raise Problem(422, f"A connection of the kind “{kind.title}” takes no description.")
    if kind.discover is None:
        return None
    try:
        declarations = run_for_admin(kind.discover(connection, description), connection)
    except StepError as error:
        raise Problem(422, f"Its tools could not be read. {error.message}") from None
    return None if declarations is None else Toolset(declarations=declarations)
