"""A real `flowstudio serve` process with its own data, on PostgreSQL if DATABASE_URL is set."""

import itertools
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

from flowstudio.language import codec
from tests.support.forks import CAN_FORK, Forks

PASSWORD = "correct horse battery"
COMMAND = [sys.executable, "-m", "flowstudio"]
_TRUST = httpx.create_ssl_context(trust_env=False)  # or each client would read every certificate anew
# What a server imports for its first call to a model.
MODEL_CLIENTS = ["flowstudio.agents.providers.exchange", "pydantic_ai.models.openai"]
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_LOWEST_PORT, _WORKERS, _PORTS_EACH = 12_000, 16, 1_250
_turns = itertools.count(secrets.randbelow(_PORTS_EACH))  # so that two test commands seldom meet


def free_port():
    """Not one that the system hands out, nor another worker's: either could be taken before it is used."""
    while True:
        port = _LOWEST_PORT + next(_turns) % _PORTS_EACH * _WORKERS + _WORKER % _WORKERS
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class HttpClient(httpx.Client):
    """`json=` and `response.json()` go through the exact codec."""

    def request(self, method, url, *, json=None, **options):
        if json is not None:
            options["content"] = codec.dumps(json)
            options["headers"] = {"Content-Type": "application/json", **(options.get("headers") or {})}
        response = super().request(method, url, **options)
        response.json = lambda: codec.loads(response.content)
        return response

    def post(self, url, json=None, **options):
        return super().post(url, json=json, **options)

    def patch(self, url, json=None, **options):
        return super().patch(url, json=json, **options)


@dataclass
class Account:
    name: str
    password: str
    token: str
    api: HttpClient  # paths are relative to /api/v1/


class Server:
    """Without `forks`, each of its processes starts from nothing, as a user's does."""

    def __init__(self, folder, environment, enroller=None, forks=None):
        self.enroller, self.forks = enroller, forks
        self.data_dir = folder / "data"
        self.log_path = folder / "serve.log"
        self.environment = {**os.environ, "FLOWSTUDIO_DATA_DIR": str(self.data_dir), **environment}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._clients = []

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def sign_up_link(self):
        return re.findall(r"http://\S+/accounts/setup/\S+", self.log)[-1]

    def command(self, *arguments):
        if self.forks:
            return self.forks.run(arguments, self.environment, timeout=120)
        return subprocess.run(
            [*COMMAND, *arguments], env=self.environment, capture_output=True, text=True, timeout=120
        )

    def spawn(self, *arguments):
        """Starts a command that writes to the log, and gives its process."""
        with self.log_path.open("a") as log:
            if self.forks:
                return self.forks.start(arguments, self.environment, self.log_path, self.log_path)
            return subprocess.Popen([*COMMAND, *arguments], env=self.environment, stdout=log, stderr=log)

    def start(self):
        """Also starts it again after `kill`, on the same port and data."""
        self.process = self.spawn("serve", "--port", str(self.port))
        deadline = time.monotonic() + 120
        with self.client() as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                try:
                    client.get(f"{self.url}/healthz").raise_for_status()
                except httpx.TransportError:
                    time.sleep(0.02)
                else:
                    return self
        pytest.fail(f"The server did not start:\n{self.log}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = HttpClient(
            base_url=f"{self.url}/api/v1/", headers=headers, timeout=60, trust_env=False, verify=_TRUST
        )
        self._clients.append(client)
        return client

    def add_user(self, name, *roles, groups=(), workspace=None):
        options = [
            *(["--group", *groups] if groups else []),
            *(["--workspace", workspace] if workspace else []),
        ]
        arguments = ["user", "add", name, "--role", *roles, *options, "--password", PASSWORD, "--token"]
        status, output = self._enrol(arguments)
        assert status == 0, output
        token = output.splitlines()[-1]
        return Account(name, PASSWORD, token, self.client(token))

    def _enrol(self, arguments):
        if self.enroller is None:
            added = self.command(*arguments)
            return added.returncode, added.stderr + added.stdout
        url = self.environment.get("DATABASE_URL")
        database = urlsplit(url).path[1:] if url else str(self.data_dir / "flowstudio.sqlite3")
        print(codec.dumps([database, arguments]), file=self.enroller.stdin, flush=True)
        return codec.loads(self.enroller.stdout.readline())

    def close(self):
        for client in self._clients:
            client.close()
        if self.process:
            self.kill()


class PostgresDatabases:
    def __init__(self, url):
        self._url = url
        self._names = []

    def create(self, template_url=None):
        name = f"test_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {urlsplit(template_url or '/template0').path[1:]}")
        self._names.append(name)
        return urlsplit(self._url)._replace(path=f"/{name}").geturl()

    def drop_all(self):
        for name in self._names:
            self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(self._url, autocommit=True) as connection:
            connection.execute(statement)


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    """An installation with tables and nothing else, which each server copies."""
    postgres = PostgresDatabases(os.environ.get("DATABASE_URL"))
    environment = {"DATABASE_URL": postgres.create()} if os.environ.get("DATABASE_URL") else {}
    template = Server(tmp_path_factory.mktemp("template"), environment)
    script = "from flowstudio.project.startup import *; load_django(); migrate()"
    subprocess.run([sys.executable, "-c", script], env=template.environment, check=True)
    command = [sys.executable, "-P", str(Path(__file__).with_name("enroller.py"))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with ExitStack() as stack:
        template.enroller = stack.enter_context(subprocess.Popen(command, env=template.environment, **pipes))
        if CAN_FORK:
            template.forks = stack.enter_context(closing(Forks(template.environment)))
        yield template
    postgres.drop_all()


@pytest.fixture
def make_server(_migrated, tmp_path_factory, request):
    """`make_server(FLOWSTUDIO_PRIVATE_HOSTS="127.0.0.1").start()`. A logged traceback fails the test."""
    postgres = PostgresDatabases(os.environ.get("DATABASE_URL"))
    servers = []
    if _migrated.forks and "model" in request.fixturenames:
        _migrated.forks.ask("preload", *MODEL_CLIENTS)

    def make(**environment):
        if template_url := _migrated.environment.get("DATABASE_URL"):
            environment.setdefault("DATABASE_URL", postgres.create(template_url))
        folder = tmp_path_factory.mktemp("server")
        servers.append(Server(folder, environment, _migrated.enroller, _migrated.forks))
        shutil.copytree(_migrated.data_dir, servers[-1].data_dir)
        return servers[-1]

    yield make
    clear_away(servers, postgres)


def clear_away(servers, databases):
    for server in servers:
        server.close()
    databases.drop_all()
    for server in servers:
        assert not server.process or "Traceback" not in server.log, server.log


@pytest.fixture
def server(make_server):
    """Running, with nobody in it yet. Its flows may call mocks on 127.0.0.1."""
    return make_server(FLOWSTUDIO_PRIVATE_HOSTS="127.0.0.1").start()
