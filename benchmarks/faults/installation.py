"""The processes of one set-up: a server on SQLite, or two servers and two workers on PostgreSQL and Redis."""

import os
import subprocess
from collections.abc import Sequence
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.faults.processes import PATIENCE, Process
from benchmarks.faults.stores import Postgres, Redis
from tests.support.server import free_port


class Installation:
    def __init__(self, folder: Path, command: Sequence[str], *, scaled: bool, fsync: bool) -> None:
        self._folder, self._command = folder, command
        # None of the caller's settings, which could name a real installation.
        ours = ("FLOWSTUDIO_", "DATABASE_URL", "REDIS_URL")
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self._environment |= {"FLOWSTUDIO_DATA_DIR": str(folder / "data")}
        self._environment |= {"FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1"}
        self.postgres = Postgres(folder, fsync=fsync) if scaled else None
        self.redis = Redis(folder) if scaled else None
        if self.postgres and self.redis:
            self._environment |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
        ports = [free_port() for _ in range(2 if scaled else 1)]
        self.addresses = [f"127.0.0.1:{port}" for port in ports]
        self.servers = [self._server(number, port) for number, port in enumerate(ports, 1)]
        self.workers = [self._worker(number) for number in (1, 2)] if scaled else []

    @property
    def stores(self) -> list[Process]:
        return [one for one in (self.postgres, self.redis) if one]

    @property
    def processes(self) -> list[Process]:
        return [*self.servers, *self.workers, *self.stores]

    def start(self) -> str:
        """Gives an admin's token."""
        _start_all(self.stores)
        status, output = self.run("user", "add", "admin", "--role", "admin", "--token")
        if status:
            raise RuntimeError(f"No admin could be added:\n{output}")
        _start_all([*self.servers, *self.workers])
        return output.splitlines()[-1]

    def run(self, *arguments: str) -> tuple[int, str]:
        command = [*self._command, *arguments]
        ended = subprocess.run(command, env=self._environment, capture_output=True, text=True, timeout=600)
        return ended.returncode, (ended.stderr + ended.stdout).strip()

    def close(self) -> None:
        for process in self.processes:
            if isinstance(process, Postgres):
                process.crash()  # a kill would leave its shared memory behind
            process.kill()

    def _server(self, number: int, port: int) -> Process:
        command = [*self._command, "serve", "--port", str(port)]
        log = self._folder / f"server-{number}.log"
        return Process(log, command, partial(_is_healthy, port), env=self._environment)

    def _worker(self, number: int) -> Process:
        def has_joined() -> bool:
            return "worker is running" in worker.output

        log = self._folder / f"worker-{number}.log"
        worker = Process(log, [*self._command, "worker"], has_joined, env=self._environment)
        return worker


def _start_all(processes: Sequence[Process]) -> None:
    for process in processes:
        process.start()
    for process in processes:
        process.await_ready()


def _is_healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
