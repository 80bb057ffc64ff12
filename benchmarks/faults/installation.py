"""The processes of one set-up: a server on SQLite, or two servers and two workers on PostgreSQL and Redis."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from benchmarks.faults.processes import PATIENCE, Process, spawn
from benchmarks.faults.stores import Postgres, Redis
from tests.support.server import free_port

# Is given a `flowstudio` command's arguments, its environment and its log. Gives a `Popen` or its like.
Launch = Callable[[Sequence[str], dict[str, str], Path], Any]


def launching(module: str) -> Launch:
    return lambda arguments, settings, log: spawn(
        [sys.executable, "-m", module, *arguments], log, env=settings
    )


class Installation:
    def __init__(self, folder: Path, launch: Launch, *, scaled: bool, fsync: bool) -> None:
        self._folder, self._launch = folder, launch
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
        """Gives the command's exit status and output."""
        log = self._folder / f"{arguments[0]}.log"
        return self._launch(arguments, self._environment, log).wait(), log.read_text().strip()

    def close(self) -> None:
        for process in self.processes:
            if isinstance(process, Postgres):
                process.crash()  # a kill would leave its shared memory behind
            process.kill()

    def _server(self, number: int, port: int) -> Process:
        launch = partial(self._launch, ["serve", "--port", str(port)], self._environment)
        return Process(self._folder / f"server-{number}.log", launch, partial(_is_healthy, port))

    def _worker(self, number: int) -> Process:
        launch = partial(self._launch, ["worker"], self._environment)
        worker = Process(self._folder / f"worker-{number}.log", launch, lambda: "is running" in worker.output)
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
