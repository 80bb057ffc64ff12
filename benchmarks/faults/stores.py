"""A PostgreSQL and a Redis of the trial's own, since it restarts them."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psycopg
import redis

from benchmarks.faults.processes import Process, spawn, wait_until
from tests.support.server import free_port


class Postgres(Process):
    def __init__(self, folder: Path, *, fsync: bool) -> None:
        data, port, programs = folder / "postgres", free_port(), _postgres_programs()
        self.url = f"postgresql://flowstudio@127.0.0.1:{port}/postgres"
        user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        options = {"cwd": folder, "user": user, "group": user}
        data.mkdir()
        if user:
            shutil.chown(data, user)
        create = [programs / "initdb", data, "--auth=trust", "--username=flowstudio", "-EUTF8", "--no-sync"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        settings = ["--listen_addresses=127.0.0.1", f"--port={port}", "--unix_socket_directories="]
        settings += [f"--fsync={fsync}", "--max_connections=300"]
        command = [str(programs / "postgres"), f"-D{data}", *settings]
        super().__init__(folder / "postgres.log", partial(spawn, command, **options), self._answers, user)

    def crash(self) -> None:
        """Its immediate shutdown: nothing is flushed, and the next start replays the log."""
        self.stop(signal.SIGQUIT)

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Process):
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        super().__init__(folder / "redis.log", partial(spawn, command, cwd=folder), self._answers)

    def queued(self) -> int:
        with self._client() as client:
            return sum(client.llen(key) for key in client.scan_iter(_type="list"))

    @contextmanager
    def keeping_messages(self) -> Iterator[None]:
        """Lets no worker take one from the queue."""
        with self._client() as client:
            client.execute_command("ACL SETUSER default -brpop")
            wait_until(lambda: not client.info("clients")["blocked_clients"])
            yield
            client.execute_command("ACL SETUSER default +brpop")

    def flush(self) -> None:
        with self._client() as client:
            client.flushall()

    def _client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url)

    def _answers(self) -> bool:
        try:
            with self._client() as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False


def _postgres_programs() -> Path:
    """Debian keeps them off the PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or (installed and installed[-1])):
        raise RuntimeError("The scaled set-up needs PostgreSQL's programs, and initdb was not found.")
    return Path(initdb).parent
