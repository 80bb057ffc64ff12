"""Installations that begin with nothing, not even a data folder."""

import os

import pytest

from tests.support.server import MODEL_CLIENTS, PostgresDatabases, Server


@pytest.fixture
def installation(_migrated, tmp_path_factory, request):
    """`installation()` is on SQLite whatever the tests run on, and `installation(postgres=True)` is not."""
    databases, servers = PostgresDatabases(os.environ.get("DATABASE_URL")), []
    if _migrated.forks and "model" in request.fixturenames:
        _migrated.forks.ask("preload", *MODEL_CLIENTS)

    def make(*, postgres=False, **environment):
        ours = {
            "DATABASE_URL": databases.create() if postgres else "",
            "FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1",
        }
        folder = tmp_path_factory.mktemp("installation")
        servers.append(Server(folder, ours | environment, forks=_migrated.forks))
        return servers[-1]

    yield make
    for server in servers:
        server.close()
    databases.drop_all()
    for server in servers:
        assert not server.process or "Traceback" not in server.log, server.log
