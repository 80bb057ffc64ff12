"""A caller who falls silent or trickles keeps neither a thread nor, for long, its connection."""

import asyncio
import socket
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from flowstudio.web import whole_bodies

MB = 1024 * 1024
IMPATIENT = (
    "from flowstudio.web import limits; limits.MAX_SILENCE_SECONDS = 2; "
    "from flowstudio.project.cli import main; main()"
)


def caller(server, text):
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.settimeout(60)
    line.connect(("127.0.0.1", server.port))
    line.sendall(text.encode())
    return line


def head(account, request, *more):
    lines = [f"{request} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {account.token}", *more]
    return "\r\n".join(lines) + "\r\n\r\n"


def large_file(account):
    """More than a connection's buffers hold."""
    file = account.api.post("files/", files={"file": ("large.bin", bytes(12 * MB))}).json()
    return f"files/{file['id']}/content/"


def test_more_stalled_downloads_than_threads_hold_nothing_up(server):
    ann = server.add_user("ann", "author")
    path = large_file(ann)

    with ExitStack() as stalled:
        for _ in range(20):
            line = stalled.enter_context(caller(server, head(ann, f"GET /api/v1/{path}")))
            assert line.recv(12) == b"HTTP/1.1 200"

        assert ann.api.get(path).content == bytes(12 * MB)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux ends a connection that is not read.")
def test_silence_at_any_point_ends_the_connection(make_server, monkeypatch):
    server = make_server()
    ann = server.add_user("ann", "author")
    monkeypatch.setattr("tests.support.server.COMMAND", [sys.executable, "-c", IMPATIENT])
    server.forks = None
    server.start()
    half_a_head = "GET /healthz HTTP/1.1\r\nHost: loc"

    with (
        caller(server, head(ann, f"GET /api/v1/{large_file(ann)}")) as not_reading,
        caller(server, "") as mute,
        caller(server, half_a_head) as in_the_head,
        caller(server, head(ann, "POST /api/v1/flows/", "Content-Length: 9") + "{") as in_the_body,
        caller(server, head(ann, "GET /healthz")) as in_a_second_head,
    ):
        assert in_a_second_head.recv(12) == b"HTTP/1.1 200"
        in_a_second_head.sendall(half_a_head.encode())

        assert mute.recv(1) == in_the_head.recv(1) == b""
        assert in_a_second_head.makefile("rb").read().count(b'"status": "ok"') == 1
        refusal = in_the_body.makefile("rb").read()
        assert refusal.startswith(b"HTTP/1.1 408")
        assert b"Nothing more of the request came for 2 seconds." in refusal

        process, deadline = psutil.Process(server.process.pid), time.monotonic() + 60
        while not_reading.getsockname() in [one.raddr for one in process.net_connections()]:
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.mark.parametrize(("each_time", "seconds", "outcome"), [(1, 100, 408), (60_000, 5_000, 6_000_000)])
def test_a_body_may_come_over_a_slow_line_but_not_in_a_trickle(monkeypatch, each_time, seconds, outcome):
    """A hundred parts, with 50 seconds before each."""
    clock, heard = SimpleNamespace(now=0, monotonic=lambda: clock.now), []
    monkeypatch.setattr(whole_bodies, "time", clock)

    async def receive():
        clock.now += 50
        return {"type": "http.request", "body": bytes(each_time), "more_body": clock.now < 5_000}

    async def send(message):
        heard.append(message.get("status"))

    async def application(_scope, body, _send):
        heard.append(len(body.read()))

    scope = {"type": "http", "path": "/api/v1/files/", "headers": [(b"transfer-encoding", b"chunked")]}
    asyncio.run(whole_bodies.whole_bodies(application)(scope, receive, send))

    assert (clock.now, heard[0]) == (seconds, outcome)
