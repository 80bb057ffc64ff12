"""A PostgreSQL server, under the private-address rule. Each query has a connection of its own."""

import os
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, cast

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.types.json import Jsonb, set_json_loads

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.databases.statements import OWN_TABLE, BoundQuery, Rows, own_database_error
from flowstudio.tools.declaration import Departure
from flowstudio.tools.network import transport
from flowstudio.tools.network.addresses import Address, may_connect

_CONNECT_SECONDS = 15


async def execute(
    database: OpenConnection, statement: BoundQuery, departure: Departure
) -> tuple[list[JsonObject], int]:
    query, values = statement.numbered(lambda number: f"${number}")
    bound = list(map(_bound, values))
    rows = Rows()
    connection = await _connect(database)
    try:
        await connection.set_read_only(not statement.changes)
        await connection.execute(
            "SELECT set_config('statement_timeout', %s, true)", [str(min(statement.timeout_ms, 2**31 - 1))]
        )
        own_tables = await connection.execute("SELECT 1 FROM pg_class WHERE relname = %s", [OWN_TABLE])
        if await own_tables.fetchone():
            raise own_database_error()
        cursor = psycopg.AsyncRawCursor(connection)
        set_json_loads(codec.loads, cursor)
        # Both ways use the extended protocol, which takes one statement only.
        if not statement.changes:
            async with aclosing(cast(AsyncGenerator[Json], cursor.stream(query, bound))) as stream:
                async for row in stream:
                    rows.add([column.name for column in cursor.description or ()], row)
            return rows.found, len(rows.found)
        departure.begin()
        await cursor.execute(query, bound, prepare=True)
        for row in await cursor.fetchall() if cursor.description else ():
            rows.add([column.name for column in cursor.description or ()], row)
        await connection.commit()
        return rows.found, max(cursor.rowcount, 0)
    except psycopg.Error as error:
        if departure.begun and connection.broken:
            raise StepError(
                "interrupted", "The connection broke. Nobody knows whether the change was made."
            ) from None
        raise StepError("step-failed", f"The database said: {error.diag.message_primary or error}") from None
    finally:
        await connection.close()


async def _connect(database: OpenConnection) -> psycopg.AsyncConnection:
    settings = database.settings
    try:
        addresses = await transport.resolve(settings.host, settings.port)
    except (OSError, UnicodeError):
        raise StepError("step-failed", f"No host {settings.host} was found.") from None
    allowed = [ip for ip in addresses if may_connect(settings.host, ip, settings.port)]
    if not allowed:
        raise StepError(
            "step-failed",
            f"{settings.host} is on a private network. "
            "Whoever runs Flowstudio can allow it in FLOWSTUDIO_PRIVATE_HOSTS.",
        )
    ssl_mode = _ssl_mode(settings.encryption, allowed)
    options: dict[str, Any] = {
        "host": ",".join([settings.host] * len(allowed)),
        "hostaddr": ",".join(map(str, allowed)),
        "port": settings.port,
        "dbname": settings.database,
        "user": settings.user,
        # The password and its file are always given, so that libpq never falls back on the operator's own.
        "password": database.secrets.password,
        "passfile": f"{os.devnull}/none",
        "sslmode": ssl_mode,
        "connect_timeout": _CONNECT_SECONDS,
    }
    if ssl_mode == "verify-full":
        options["sslrootcert"] = os.environ.get("SSL_CERT_FILE", "system")
    try:
        return await psycopg.AsyncConnection.connect(make_conninfo(**options))
    except psycopg.Error as error:
        raise StepError("step-failed", f"Could not connect to the database: {error}") from None


def _ssl_mode(encryption: str, addresses: list[Address]) -> str:
    if encryption != "verify-remote":
        return encryption
    return "prefer" if all(address.is_loopback for address in addresses) else "verify-full"


def _bound(value: Json) -> Json:
    return Jsonb(value, dumps=codec.dumps) if type(value) is dict else value
