"""The mock bank that every product calls. It runs in the driver, whose processor time is not counted."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl

import uvicorn

from benchmarks.faults.processes import PATIENCE, wait_until
from tests.support.server import free_port

_REPLY = b'{"ok": true}'
_HEADERS = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(_REPLY))]


class Bank:
    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.repeats: list[tuple[str, str]] = []
        self._calls: dict[tuple[str, str], Future[dict[str, str]]] = {}

    def await_call(self, path: str, number: str) -> dict[str, str]:
        """Gives the query of the call that is about this claim."""
        return self._calls.setdefault((path, number), Future()).result(PATIENCE)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        query = dict(parse_qsl(scope["query_string"].decode()))
        key = scope["path"], query["n"]
        call = self._calls.setdefault(key, Future())
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        await send({"type": "http.response.body", "body": _REPLY})
        if call.done():
            self.repeats.append(key)
        else:
            call.set_result(query)


@contextmanager
def open_bank() -> Iterator[Bank]:
    bank = Bank()
    server = uvicorn.Server(uvicorn.Config(bank, port=bank.port, lifespan="off", log_level="error"))
    threading.Thread(target=server.run, daemon=True).start()
    wait_until(lambda: server.started)
    try:
        yield bank
    finally:
        server.should_exit = True
    if bank.repeats:
        raise ValueError(f"These calls came twice: {bank.repeats}")
