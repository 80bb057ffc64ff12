"""A scripted model provider on loopback. It speaks the wire format that the request's path asks for."""

import json
import re
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from flowstudio.agents.providers.tool_names import wire_name
from tests.support import model_formats

KEY = "sk-test-0123456789abcdefghij"


@dataclass
class Answer:
    pieces: list = field(default_factory=list)  # the text, as it is streamed
    uses: list = field(default_factory=list)  # (id, name on the wire, arguments as text)
    usage: tuple | None = (10, 5)  # tokens in, the cached ones included, and out
    cached: int = 0
    thinking: str = ""
    ending: str = "stop"  # or length, refusal, overloaded (an error event), broken (the stream just ends)
    delay: float = 0  # seconds before anything is sent
    hold: threading.Event | None = None  # awaited after the text's first piece, or else before the calls
    plain: bool = False  # one chat completion, as from a server that ignores `stream`
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: bytes | None = None  # sent instead of all that


def says(text, **options):
    """`text` is streamed word by word. A list gives the pieces; a dict is sent as JSON."""
    text = json.dumps(text) if isinstance(text, dict) else text
    if isinstance(text, str):
        text = re.findall(r"\S+\s*|\s+", text)
    return Answer(pieces=text, **options)


_ids = iter(range(1, 10**9))


def calls(*uses, text="", **options):
    """Each is (tool, arguments) or (tool, arguments, id). Arguments given as text are sent as they are."""
    made = [
        (
            id[0] if id else f"call_{next(_ids)}",
            wire_name(name),
            arguments if isinstance(arguments, str) else json.dumps(arguments),
        )
        for name, arguments, *id in uses
    ]
    return says(text, uses=made, **options)


def fails(status, message="No.", *, type="api_error", code=None, retry_after=None, **options):
    error = {"type": "error", "error": {"type": type, "message": message, "code": code}}
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Answer(status=status, body=json.dumps(error).encode(), headers=headers, **options)


@dataclass
class Received:
    path: str
    headers: object
    body: dict
    port: int

    @property
    def texts(self):
        """What each message says, the instructions and tool results included."""
        leading = [self.body[key] for key in ("system", "instructions") if self.body.get(key)]
        return [_text_of(one) for one in leading + self.body.get("messages", self.body.get("input", []))]

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]


def _text_of(item):
    if isinstance(item, list):
        return "\n".join(filter(None, map(_text_of, item)))
    if isinstance(item, dict):
        return _text_of(item.get("content") or item.get("text") or item.get("output"))
    return item or ""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.keyed():
            listed = [{"id": name, "object": "model", "type": "model"} for name in self.server.models]
            self.whole(Answer(body=json.dumps({"data": listed, "has_more": False}).encode()))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, self.headers, body, self.client_address[1])
        self.server.received.append(request)
        if not self.keyed():
            return
        answer = self.server.answer(request)
        time.sleep(answer.delay)
        if answer.plain:
            answer.body = json.dumps(model_formats.completion(answer, body["model"])).encode()
        if answer.body is None:
            self.stream(answer, model_formats.STREAMS[self.path.partition("?")[0]](answer, body["model"]))
        else:
            self.whole(answer)

    def keyed(self):
        key = self.headers.get("x-api-key") or self.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.server.key not in (None, key):
            self.whole(fails(401, f"Incorrect API key provided: {key}", type="authentication_error"))
        return self.server.key in (None, key)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def whole(self, answer):
        headers = {"Content-Type": "application/json", "Content-Length": len(answer.body), **answer.headers}
        self.begin(answer.status, headers)
        self.wfile.write(answer.body)

    def stream(self, answer, events):
        self.begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        held = answer.hold
        for event in events:
            if event is not model_formats.PAUSE:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
            elif held:
                self.server.holds.append(held)
                held.wait(120)
                held = None
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """Answers from `script(...)` in order, or by whatever function `answer` is set to."""

    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.key, self.models = KEY, ["scripted"]
        self.received, self.holds, self.unanswered = [], [], deque()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *answers):
        self.unanswered.extend(answers)

    def answer(self, request):
        return self.unanswered.popleft() if self.unanswered else fails(500, "The script has run out.")

    def connection(self, kind="openai-compatible", name="models", key=KEY):
        """The body for `POST connections/`."""
        base = self.url if kind == "anthropic" else f"{self.url}/v1"
        return {"name": name, "kind": kind, "settings": {"baseUrl": base}, "secrets": {"apiKey": key}}

    def stop(self):
        for hold in self.holds:
            hold.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that hangs up is part of several tests."""


@pytest.fixture
def model():
    server = ModelServer()
    yield server
    server.stop()
