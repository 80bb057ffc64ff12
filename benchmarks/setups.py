"""A fresh installation of either kind, with an admin, and with every commit synced."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults.stores import Postgres
from tests.support.cluster import Cluster
from tests.support.server import Account, Server


class Setup(NamedTuple):
    webs: list[Server]
    admin: Account
    processes: Callable[[], list[int]]  # all whose processor time counts


@contextmanager
def embedded() -> Iterator[Setup]:
    environment = {"FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as folder, closing(Server(Path(folder), environment)) as server:
        yield Setup([server.start()], server.add_user("admin", "admin"), lambda: [server.process.pid])


@contextmanager
def postgresql() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o711)  # PostgreSQL may run as another user
        postgres = Postgres(folder, fsync=True)
        try:
            postgres.start()
            postgres.await_ready()
            yield postgres
        finally:
            postgres.crash()


@contextmanager
def scaled() -> Iterator[Setup]:
    """Two web processes and two workers, with PostgreSQL and Redis on the same machine."""
    with (
        postgresql() as postgres,
        tempfile.TemporaryDirectory() as folder,
        Cluster(Path(folder), postgres.url) as cluster,
    ):
        programs = [cluster.redis, *cluster.webs, *cluster.workers]
        admin = cluster.webs[0].add_user("admin", "admin")
        yield Setup(
            cluster.webs, admin, lambda: [postgres.pid, *(program.process.pid for program in programs)]
        )
