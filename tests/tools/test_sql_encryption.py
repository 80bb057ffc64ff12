import asyncio
from importlib import import_module
from ipaddress import ip_address
from types import SimpleNamespace

import psycopg
import pytest
from django.apps import apps
from django.db import connection
from psycopg.conninfo import conninfo_to_dict

from flowstudio.connections.models import Connection
from flowstudio.language.failures import StepError
from flowstudio.tools.databases import postgresql
from flowstudio.tools.families.sql import PostgresSecrets, PostgresSettings

SETTINGS = {"host": "erp.example", "database": "erp", "user": "flows"}


@pytest.mark.parametrize(
    ("addresses", "chosen", "mode"),
    [
        (["10.0.0.5"], {}, "verify-full"),
        (["127.0.0.1", "10.0.0.5"], {}, "verify-full"),
        (["127.0.0.1", "::1"], {}, "prefer"),
        (["127.0.0.1"], {"encryption": "verify-full"}, "verify-full"),
        (["10.0.0.5"], {"encryption": "prefer"}, "prefer"),
    ],
)
def test_a_password_leaves_this_computer_only_for_a_checked_certificate(monkeypatch, addresses, chosen, mode):
    async def resolve(*_):
        return list(map(ip_address, addresses))

    async def connect(options):
        asked.update(conninfo_to_dict(options))
        raise psycopg.OperationalError

    asked = {}
    monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", SETTINGS["host"])
    monkeypatch.setattr(postgresql.transport, "resolve", resolve)
    monkeypatch.setattr(psycopg.AsyncConnection, "connect", connect)
    settings = PostgresSettings.model_validate(SETTINGS | chosen)
    with pytest.raises(StepError, match="Could not connect"):
        asyncio.run(postgresql._connect(SimpleNamespace(settings=settings, secrets=PostgresSecrets())))
    assert (asked["sslmode"], "sslrootcert" in asked) == (mode, mode == "verify-full")


def test_an_upgrade_leaves_stored_connections_as_they_worked(cast):
    stored = [("postgresql", SETTINGS), ("postgresql", SETTINGS | {"encryption": "require"}), ("sqlite", {})]
    for number, (kind, settings) in enumerate(stored):
        Connection.objects.create(workspace=cast.workspace, name=str(number), kind=kind, settings=settings)
    migration = import_module("flowstudio.connections.migrations.0002_keep_database_encryption")
    migration.write_out_encryption(apps, SimpleNamespace(connection=connection))
    after = [row.settings.get("encryption") for row in Connection.objects.order_by("name")]
    assert after == ["prefer", "require", None]
