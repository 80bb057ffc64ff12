"""Gets past the append-only triggers as a database's owner could: to tamper, and to flush."""

from contextlib import contextmanager

import pytest
from django.db import connection, transaction
from django.db.backends.base.operations import BaseDatabaseOperations


@contextmanager
def triggers_lifted():
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT 'DROP TRIGGER ' || name, sql FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
            cursor.execute(
                "SELECT DISTINCT 'ALTER TABLE ' || tgrelid::regclass || ' DISABLE TRIGGER USER', "
                "'ALTER TABLE ' || tgrelid::regclass || ' ENABLE TRIGGER USER' "
                "FROM pg_trigger WHERE NOT tgisinternal"
            )
        statements = cursor.fetchall()
        for lift, _ in statements:
            cursor.execute(lift)
        yield
        if connection.vendor != "sqlite":
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
        for _, restore in statements:
            cursor.execute(restore)


@pytest.fixture(scope="session", autouse=True)
def _flush_past_triggers():
    flush = BaseDatabaseOperations.execute_sql_flush

    def flush_everything(operations, statements):
        with triggers_lifted():
            flush(operations, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", flush_everything)
        yield
