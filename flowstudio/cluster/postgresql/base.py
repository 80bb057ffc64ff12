"""Django's PostgreSQL backend, with a pool that gets over a restart of the server at once.

`CONN_HEALTH_CHECKS` costs a round trip for each use, and waits longer after each dead connection it finds.
"""

import select
from contextlib import suppress
from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection, pool = super().get_new_connection(conn_params), getattr(self, "pool", None)
        while pool and _has_news(connection) and not _answers(connection):
            pool.putconn(connection)  # which replaces it
            connection = super().get_new_connection(conn_params)
        return connection


def _has_news(connection: psycopg.Connection[Any]) -> bool:
    """A server sends nothing to an idle connection, unless it is closing it."""
    if not hasattr(select, "poll"):  # Windows
        return True
    watch = select.poll()
    watch.register(connection.fileno(), select.POLLIN)
    return bool(watch.poll(0))


def _answers(connection: psycopg.Connection[Any]) -> bool:
    with suppress(psycopg.Error):
        connection.execute("")
        return True
    connection.close()
    return False
