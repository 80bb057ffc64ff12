"""A scaled-out installation of real processes: Redis, a PostgreSQL database, web processes and workers.

It also works outside pytest:

    with Cluster(folder, postgres_url, webs=2, workers=2) as cluster:
        ann = cluster.webs[0].add_user("ann", "admin")
"""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import pytest

from tests.support.server import COMMAND, PostgresDatabases, Server, free_port


class Program:
    def __init__(self, arguments, log_path, environment=None):
        self.arguments, self.log_path, self.environment = arguments, log_path, environment
        self.process = None

    @property
    def log(self):
        return self.log_path.read_text()

    def launch(self):
        with self.log_path.open("a") as log:
            self._earlier, self.process = len(self.log), self.spawn(log)

    def spawn(self, log):
        return subprocess.Popen(self.arguments, env=self.environment, stdout=log, stderr=log)

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while self.READY not in self.log[self._earlier :]:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.arguments} did not start:\n{self.log}")
            time.sleep(0.05)
        return self

    def start(self):
        """Also starts it again after `kill` or `stop`."""
        self.launch()
        return self.wait_until_ready()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        """Gives its exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def wake(self):
        self.process.send_signal(signal.SIGCONT)


class Redis(Program):
    """It saves nothing, so a restart empties it."""

    READY = "Ready to accept connections"

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", str(folder)]
        super().__init__(["redis-server", *options], folder / "redis.log")

    def ask(self, command):
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as line:
            line.sendall(f"{command}\r\n".encode())
            return line.recv(1_000_000).decode()

    def flush(self):
        self.ask("FLUSHALL")


class Worker(Program):
    READY = "worker is running"

    def __init__(self, log_path, environment, forks=None):
        super().__init__([*COMMAND, "worker"], log_path, environment)
        self.forks = forks

    def spawn(self, log):
        if self.forks:
            return self.forks.start(["worker"], self.environment, self.log_path, self.log_path)
        return super().spawn(log)


class Cluster:
    """Makes a database of its own on the server at `postgres_url`, and drops it on closing.

    `template` is a migrated `Server`, whose tables and keys are copied to save time.
    """

    def __init__(self, folder, postgres_url, *, webs=2, workers=2, template=None, **environment):
        self.folder, self.data_dir = folder, folder / "data"
        folder.mkdir(parents=True, exist_ok=True)
        self._databases, self._enroller = PostgresDatabases(postgres_url), template and template.enroller
        self._forks = template and template.forks
        self.database_url = self._databases.create(template and template.environment["DATABASE_URL"])
        if template:
            shutil.copytree(template.data_dir, self.data_dir)
        self.redis = Redis(folder)
        self.environment = {
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis.url,
            "FLOWSTUDIO_DATA_DIR": str(self.data_dir),
            "FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1",
            **environment,
        }
        self.webs, self.workers = [], []
        for _ in range(webs):
            self.add_web()
        for _ in range(workers):
            self.add_worker()

    def add_web(self, **environment):
        """Not yet started."""
        folder = self.folder / f"web-{len(self.webs)}"
        folder.mkdir()
        web = Server(folder, self.environment | environment, self._enroller, self._forks)
        web.data_dir = self.data_dir
        self.webs.append(web)
        return web

    def add_worker(self, **environment):
        """Not yet started."""
        log_path = self.folder / f"worker-{len(self.workers)}.log"
        self.workers.append(Worker(log_path, {**os.environ, **self.environment, **environment}, self._forks))
        return self.workers[-1]

    def start(self):
        self.redis.start()
        for worker in self.workers:
            worker.launch()
        for web in self.webs:
            web.start()
        for worker in self.workers:
            worker.wait_until_ready()
        return self

    @property
    def log(self):
        return "\n".join(one.log for one in (*self.webs, *self.workers) if one.process)

    def close(self):
        with ExitStack() as ending:
            ending.callback(self._databases.drop_all)
            for end in (self.redis.kill, *(web.close for web in self.webs), *(w.kill for w in self.workers)):
                ending.callback(end)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            with suppress(Exception):
                self.close()
            raise

    def __exit__(self, *_):
        self.close()


@pytest.fixture
def make_cluster(_migrated, tmp_path_factory):
    """`make_cluster(webs=1, workers=1).start()`, for tests with the marker `postgres`."""
    with ExitStack() as clusters:

        def make(**options):
            folder = tmp_path_factory.mktemp("cluster")
            cluster = Cluster(folder, os.environ["DATABASE_URL"], template=_migrated, **options)
            clusters.callback(cluster.close)
            return cluster

        yield make
