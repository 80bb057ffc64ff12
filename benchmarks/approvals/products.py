"""Each product, set up for the main job, and the requests that take one claim through it."""

import socket
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks import n8n
from benchmarks.approvals.bank import Bank
from benchmarks.faults.processes import PATIENCE, Process, spawn
from benchmarks.flows import claim
from benchmarks.load import Job, request
from benchmarks.setups import Setup, postgresql
from flowstudio.language.values import JsonObject
from tests.support.flows import create
from tests.support.server import free_port

_HERE = Path(__file__).resolve().parent
_N8N_PARKING_SECONDS = 0.2


def _until_paid(
    bank: Bank, approve: Callable[[HTTPConnection, str], None]
) -> Callable[[HTTPConnection], None]:
    def run(connection: HTTPConnection) -> None:
        number = uuid.uuid4().hex
        approve(connection, number)
        bank.await_call("/pay", number)

    return run


def flowstudio(bank: Bank, setup: Setup, rules: list[JsonObject] | None = None) -> Job:
    """With `rules`, even none, it pays through a connection that has them."""
    web = setup.webs[0]
    accounts = [web.add_user("ann", "author"), web.add_user("bob", "reviewer", groups=["Finance"])]
    if rules is not None:
        connection = {"name": "bank", "kind": "http", "settings": {"baseUrl": bank.url}, "rules": rules}
        web.add_user("ada", "admin").api.post("connections/", json=connection).raise_for_status()
    create(accounts[0].api, claim(bank.url, None if rules is None else "bank"), publish=True)
    ann, bob = ({"Authorization": f"Bearer {account.token}"} for account in accounts)

    def approve(connection: HTTPConnection, number: str) -> None:
        run, _ = request(
            connection, "POST", "/api/v1/flows/claim/runs/?wait=60", {"input": {"n": number}}, ann
        )
        cards, _ = request(connection, "GET", f"/api/v1/checkpoints/?run={run['id']}", headers=bob)
        (card,) = cards["results"]
        request(connection, "POST", f"/api/v1/checkpoints/{card['id']}/answer/", {"value": True}, bob)

    return Job([web.port for web in setup.webs], setup.processes(), _until_paid(bank, approve))


@contextmanager
def n8n_server(bank: Bank, home: Path) -> Iterator[Job]:
    lookup = "/lookup?n={{ $json.body.n }}&resume={{ encodeURIComponent($execution.resumeUrl) }}"
    pay = "/pay?n={{ $('Hook').first().json.body.n }}"
    is_true = {"type": "boolean", "operation": "true", "singleValue": True}
    conditions = {
        "combinator": "and",
        "conditions": [{"leftValue": "={{ $json.body.yes }}", "operator": is_true}],
        "options": {"typeValidation": "strict", "version": 2},
    }
    node = partial(n8n.node, options={})
    nodes = [
        node("Hook", "webhook", 2, httpMethod="POST", path="claim"),
        node("Lookup", "httpRequest", 4.2, url=f"={bank.url}{lookup}"),
        node("Ask", "wait", 1.1, resume="webhook", httpMethod="POST"),
        node("Answer", "if", 2.2, conditions=conditions),
        node("Pay", "httpRequest", 4.2, method="POST", url=f"={bank.url}{pay}"),
    ]

    def approve(connection: HTTPConnection, number: str) -> None:
        request(connection, "POST", "/webhook/claim", {"n": number})
        resume = urlsplit(bank.await_call("/lookup", number)["resume"])
        for _ in range(int(PATIENCE / _N8N_PARKING_SECONDS)):
            time.sleep(_N8N_PARKING_SECONDS)
            with suppress(OSError):  # it refuses an answer until it has parked the run
                request(connection, "POST", f"{resume.path}?{resume.query}", {"yes": True})
                return
        raise TimeoutError("n8n never took the answer.")

    with n8n.serving(home, [n8n.workflow("claim", nodes)]) as (port, pid):
        yield Job([port], [pid], _until_paid(bank, approve))


@contextmanager
def dbos(bank: Bank, python: str) -> Iterator[Job]:
    port = free_port()
    with (
        postgresql() as database,
        _running([python, _HERE / "dbos_app.py", port, database.url, bank.url], port) as app,
    ):
        yield Job([port], [database.pid, app], _start_and_answer(bank))


@contextmanager
def temporal(bank: Bank, python: str, program: str) -> Iterator[Job]:
    """Its development server, on a SQLite file. The process that makes the gRPC calls is not counted."""
    grpc_port, port = free_port(), free_port()
    app = [python, _HERE / "temporal_app.py", grpc_port]
    with tempfile.TemporaryDirectory() as folder:
        options = ["--ip", "127.0.0.1", "--port", grpc_port, "--db-filename", f"{folder}/temporal.db"]
        with (
            _running([program, "server", "start-dev", "--headless", *options], grpc_port) as server,
            _running([*app, "client", port], port),
            _running([*app, "worker", bank.url], grpc_port) as worker,
        ):
            yield Job([port], [server, worker], _start_and_answer(bank))


def _start_and_answer(bank: Bank) -> Callable[[HTTPConnection], None]:
    def approve(connection: HTTPConnection, number: str) -> None:
        request(connection, "POST", f"/start/{number}", {})
        bank.await_call("/lookup", number)
        request(connection, "POST", f"/answer/{number}", {})

    return _until_paid(bank, approve)


@contextmanager
def _running(command: list[object], port: int) -> Iterator[int]:
    """Gives the process's id, once the port is listened on."""

    def is_listening() -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True
        return False

    with tempfile.TemporaryDirectory() as folder:
        process = Process(Path(folder, "peer.log"), partial(spawn, list(map(str, command))), is_listening)
        try:
            process.start()
            process.await_ready()
            yield process.pid
        finally:
            process.kill()
