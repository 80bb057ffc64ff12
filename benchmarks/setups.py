"""A fresh installation of either kind, with an admin, and with every commit synced."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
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
    with tempfile.TemporaryDirectory() as folder, closing(Server(Path(folder), {})) as server:
        yield Setup([server.start()], server.add_user("admin", "admin"), lambda: [server.process.pid])


@contextmanager
def scaled() -> Iterator[Setup]:
    """Two web processes and two workers, with PostgreSQL and Redis on the same machine."""
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o711)  # PostgreSQL may run as another user
        postgres = Postgres(folder, fsync=True)
        running.callback(postgres.crash)
        postgres.start()
        postgres.await_ready()
        cluster = running.enter_context(Cluster(folder / "cluster", postgres.url))
        programs = [cluster.redis, *cluster.webs, *cluster.workers]
        admin = cluster.webs[0].add_user("admin", "admin")
        yield Setup(cluster.webs, admin, lambda: [postgres.pid, *(one.process.pid for one in programs)])
