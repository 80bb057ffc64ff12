"""A mock of an outside service, on loopback, that records what it receives."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(
            SimpleNamespace(
                method=self.command,
                path=self.path,
                headers=self.headers,
                body=self.body,
                port=self.client_address[1],
            )
        )
        self.server.routes.get(self.path.partition("?")[0], lambda one: one.reply())(self)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def reply(self, status=200, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Service(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.received, self.routes = [], {}
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, path, status=200, body=b"", headers=None):
        self.routes[path] = lambda handler: handler.reply(status, body, headers)
        return self.url + path

    def handle_error(self, *_):
        """A client that hangs up is part of several tests."""


@pytest.fixture
def start_service(monkeypatch):
    monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", "127.0.0.1")
    started = []

    def start(tls=None):
        started.append(Service(tls))
        return started[-1]

    yield start
    for one in started:
        one.shutdown()
        one.server_close()


@pytest.fixture
def service(start_service):
    return start_service()
