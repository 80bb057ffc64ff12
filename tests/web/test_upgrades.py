"""An offer to switch to HTTP/2, which Java's HTTP client makes unasked, changes nothing."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

from flowstudio.language import codec
from tests.support.flows import create, flow

OFFER = {
    "Connection": "Upgrade, HTTP2-Settings",
    "Upgrade": "h2c",
    "HTTP2-Settings": "AAMAAABkAAQAAP__",
    "Content-Type": "application/json",
}


def test_a_request_that_offers_another_protocol_keeps_its_body(server):
    ann = server.add_user("ann", "author")
    create(ann.api, flow("echo", {"name": "end", "kind": "done", "output": "{{$.a}}"}), publish=True)
    hook = urlsplit(ann.api.post("flows/echo/triggers/", {"kind": "webhook"}).json()["url"]).path
    line = HTTPConnection("127.0.0.1", server.port, timeout=60)

    def send(body, method="POST", path=f"{hook}?wait=30", **headers):
        line.request(method, path, body, OFFER | headers)
        reply = line.getresponse()
        return reply.status, codec.loads(reply.read()).get("output")

    long = "x" * 1_000_000
    try:
        assert send(b'{"a": 1}') == (201, 1)
        assert send(iter([b'{"a"', b": 2}"])) == (201, 2)
        assert send(codec.dumps({"a": long})) == (201, long)
        assert send(None, "GET", "/api/v1/me/") == (401, None)
        assert send(b'{"a": 3}', Connection="Upgrade, close") == (201, 3)
    finally:
        line.close()
