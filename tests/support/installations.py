"""Installations that begin with nothing, not even a data folder."""

import os

import pytest

from tests.support.server import PostgresDatabases, Server, clear_away


@pytest.fixture
def installation(_migrated, make_server, tmp_path_factory):
    """`installation()` is on SQLite whatever the tests run on, and `installation(postgres=True)` is not."""
    databases, servers = PostgresDatabases(os.environ.get("DATABASE_URL")), []

    def make(*, postgres=False, may_have_tables=False, **environment):
        if may_have_tables and postgres == bool(os.environ.get("DATABASE_URL")):  # saves migrating
            return make_server(FLOWSTUDIO_PRIVATE_HOSTS="127.0.0.1", **environment)
        ours = {
            "DATABASE_URL": databases.create() if postgres else "",
            "FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1",
        }
        folder = tmp_path_factory.mktemp("installation")
        servers.append(Server(folder, ours | environment, forks=_migrated.forks))
        return servers[-1]

    yield make
    clear_away(servers, databases)
