"""Renews a sign-in's tokens once, however many calls in however many processes need it.

A refresh token often works only once, so whoever uses it holds a lease, and the others wait for the result.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable

from django.db import transaction

from flowstudio.connections import vault
from flowstudio.connections.kinds import OpenConnection
from flowstudio.connections.models import Connection
from flowstudio.connections.opening import open_row
from flowstudio.database.threads import retry_on_outage
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject

RENEWAL_MS = 15_000  # the longest that `renew` may take
_LEASE_MS = RENEWAL_MS + 10_000
_POLL_SECONDS = 0.1

Renew = Callable[[JsonObject], Awaitable[JsonObject]]
_renewals: set[asyncio.Task[JsonObject]] = set()


def now_ms() -> int:
    return time.time_ns() // 1_000_000


async def replace_grant(connection: OpenConnection, renew: Renew) -> None:
    """Gives `connection` newer tokens than those it has: another call's, or else what `renew` returns."""
    if connection.stored:
        # A step that is stopped must not take the only copy of the new refresh token with it.
        task = asyncio.create_task(_get_or_renew(connection, renew))
        _renewals.add(task)
        task.add_done_callback(_renewals.discard)
        grant = await asyncio.shield(task)
    else:
        grant = await renew(connection.grant)
    connection.scrub.add(grant)
    connection.grant.clear()
    connection.grant.update(grant)


async def _get_or_renew(connection: OpenConnection, renew: Renew) -> JsonObject:
    stale = dict(connection.grant)
    while True:
        stored, lease = await retry_on_outage(_claim, connection, stale)
        if stored != stale:
            return dict(stored)
        if lease:
            break
        await asyncio.sleep(_POLL_SECONDS)
    grant = None
    try:
        grant = await renew(stale)
        return grant
    finally:
        await retry_on_outage(_release, connection, lease, grant)


def _claim(connection: OpenConnection, stale: JsonObject) -> tuple[JsonObject, int | None]:
    unchanged = Connection.objects.filter(id=connection.id, revision=connection.revision)
    row = unchanged.first()
    if row is None:
        raise StepError("step-failed", f"The connection “{connection.name}” was changed during the call.")
    stored, now = open_row(row).grant, now_ms()
    # A lease that reaches further than any can was taken while the clock was ahead.
    if stored != stale or now < row.renewing_until <= now + 2 * _LEASE_MS:
        return stored, None
    free = unchanged.filter(sealed_grant=row.sealed_grant, renewing_until=row.renewing_until)
    return stored, now + _LEASE_MS if free.update(renewing_until=now + _LEASE_MS) else None


def _release(connection: OpenConnection, lease: int, grant: JsonObject | None) -> None:
    with transaction.atomic():
        vault.lock_key(connection.workspace_id)
        ours = Connection.objects.filter(id=connection.id, renewing_until=lease)
        ours.update(renewing_until=0, **({"sealed_grant": vault.seal(grant)} if grant else {}))
