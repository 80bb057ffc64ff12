import asyncio
import gzip
import json
import socket
import threading
import zlib
from decimal import Decimal

import httpx
import pytest

from flowstudio.tools.network.replies import MAX_REPLY_BYTES
from flowstudio.tools.network.transport import GuardedTransport

JSON = {"Content-Type": "application/json"}


def test_numbers_keep_their_digits_both_ways(service, call):
    url = service.on("/pay", 201, b'{"id": 9007199254740993, "total": 250.10}', JSON)
    result = call(url=url, method="POST", json={"id": 9007199254740993, "total": Decimal("0.10")})
    assert service.received[0].body == b'{"id":9007199254740993,"total":0.10}'
    assert service.received[0].headers["Idempotency-Key"] == "key-1"
    assert (result["status"], result["headers"]["content-type"]) == (201, "application/json")
    assert repr(result["body"]) == "{'id': 9007199254740993, 'total': Decimal('250.10')}"


def test_quotes_backslashes_and_line_breaks_arrive_exactly(service, call):
    text = 'She said "no" \\ twice\r\n\0Zoë'
    call(url=service.url, method="POST", json={"note": text})
    assert json.loads(service.received[0].body) == {"note": text}


def test_query_values_stay_text_and_join_those_in_the_address(service, call):
    call(url=f"{service.url}/?sig=a%2Fb", query={"q": "a&b=c #", "n": [1, True], "none": None})
    assert service.received[0].path == "/?sig=a%2Fb&q=a%26b%3Dc%20%23&n=1&n=true"


def test_headers_and_a_password_in_the_address_are_sent(service, call):
    call(url=f"http://ann:p%40ss@127.0.0.1:{service.port}/", headers={"X-Count": 5, "X-Name": "Zoë"})
    headers = service.received[0].headers
    assert (headers["Authorization"], headers["X-Count"]) == ("Basic YW5uOnBAc3M=", "5")
    assert headers["X-Name"].encode("latin-1").decode() == "Zoë"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"url": None}, "“Web address” has no value"),
        ({"url": 5}, "“Web address” must be text"),
        ({"url": "ftp://127.0.0.1/x"}, "https://"),
        ({"url": "/only/a/path"}, "https://"),
        ({"url": "http://127.0.0.1:99999/"}, "port"),
        ({"url": "http://127.0.0.1/\0"}, "cannot be used"),
        ({"method": "FETCH"}, "“Method” must be"),
        ({"headers": {"X-Note": "a\r\nX-Admin: yes"}}, "line break"),
        ({"headers": {"Bad name": "a"}}, "name of a header"),
        ({"headers": {"Content-Length": 0}}, "sets by itself"),
        ({"query": "a=b"}, "group of named values"),
        ({"connection": 7}, "“Connection” must be text"),
        ({"body": {}}, "no setting “body”"),
    ],
)
def test_bad_input_is_refused_before_anything_is_sent(service, failure, given, cause):
    error = failure(**{"url": service.url, "method": "POST", **given})
    assert (error.kind, service.received) == ("step-failed", [])
    assert cause in error.message


@pytest.mark.parametrize(
    ("content_type", "data", "body"),
    [
        ("text/plain", b"a\0b", "a\0b"),
        ("text/plain; charset=iso-8859-1", b"Zo\xeb", "Zoë"),
        ("text/plain", b"\x80 5", "€ 5"),
        ("text/plain; charset=made-up", "Zoë".encode(), "Zoë"),
        ("text/plain; charset=base64", b"abcd", "abcd"),
        ("text/plain; charset=unicode_escape", b"\\ud800", "\\ud800"),
        ("application/json", '["Zoë"]'.encode("utf-16"), ["Zoë"]),
        ("application/problem+json", b'\xef\xbb\xbf"a\\u0000b"', "a\0b"),
        ("application/json", rb'["cut \ud83d", "\uDE00\ud83d\ude00"]', ["cut \ufffd", "\ufffd😀"]),
        ("application/json", rb'"C:\\ud83d"', "C:\\ud83d"),
        ("application/json", b"", None),
    ],
)
def test_replies_are_read_in_any_character_set(service, call, content_type, data, body):
    assert call(url=service.on("/", 200, data, {"Content-Type": content_type}))["body"] == body


@pytest.mark.parametrize(
    ("packing", "data"),
    [
        ("gzip", gzip.compress(b"[1]")),
        ("deflate", zlib.compress(b"[1]")),
        ("deflate", zlib.compress(b"[1]")[2:-4]),
    ],
    ids=["gzip", "zlib", "bare"],
)
def test_a_packed_reply_is_unpacked(service, call, packing, data):
    assert call(url=service.on("/", 200, data, {**JSON, "Content-Encoding": packing}))["body"] == [1]


@pytest.mark.parametrize(
    ("method", "status", "kind"),
    [
        ("POST", 400, "step-failed"),
        ("POST", 429, "step-failed"),
        ("POST", 501, "step-failed"),
        ("POST", 500, "interrupted"),
        ("POST", 503, "interrupted"),
        ("POST", 524, "interrupted"),
        ("GET", 500, "step-failed"),
        ("POST", 502, "interrupted"),
        ("PUT", 504, "interrupted"),
        ("GET", 502, "step-failed"),
    ],
)
def test_a_refusal_fails_the_step_and_a_server_error_leaves_doubt(service, failure, method, status, kind):
    error = failure(url=service.on("/", status, b"No\nfunds") + "?key=hush", method=method)
    assert (error.kind, len(service.received)) == (kind, 1)
    assert str(status) in error.message
    assert "No funds" in error.message
    assert "hush" not in error.message


def test_a_server_that_asks_for_another_try_did_nothing(service, failure):
    url = service.on("/", 503, headers={"Retry-After": "5"})
    assert failure(url=url, method="POST").kind == "step-failed"


def test_an_error_page_is_not_quoted(service, failure):
    error = failure(url=service.on("/", 404, b"\n<!DOCTYPE html><html><head>"))
    assert error.message == "127.0.0.1 answered 404 Not Found."


def hang_up(handler):
    handler.close_connection = True


def stop_halfway(handler):
    handler.reply(200, b"half", {"Content-Length": 100})
    hang_up(handler)


@pytest.mark.parametrize(("method", "kind"), [("POST", "interrupted"), ("GET", "step-failed")])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (hang_up, "broke"),
        (stop_halfway, "broke"),
        (lambda one: one.reply(200, b"{oops", JSON), "not valid JSON"),
        (lambda one: one.reply(200, b"oops", {"Content-Encoding": "gzip"}), "unpacked"),
        (lambda one: one.reply(200, bytes(MAX_REPLY_BYTES + 1)), "10 MB"),
        (
            lambda one: one.reply(
                200, gzip.compress(bytes(MAX_REPLY_BYTES + 1)), {"Content-Encoding": "gzip"}
            ),
            "10 MB",
        ),
    ],
)
def test_a_reply_that_cannot_be_had_puts_a_post_in_doubt(service, failure, method, kind, answer, cause):
    service.routes["/"] = answer
    error = failure(url=service.url, method=method)
    assert (error.kind, len(service.received)) == (kind, 1)
    assert cause in error.message


def test_a_post_that_cannot_connect_surely_did_not_happen(service, failure):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        error = failure(url=f"http://127.0.0.1:{not_listening.getsockname()[1]}/", method="POST")
    assert error.kind == "step-failed"


def test_a_silent_service_times_out(service, failure):
    over = threading.Event()
    service.routes["/"] = lambda _handler: over.wait()
    assert failure(url=service.url, method="POST", timeout_ms=50).kind == "timeout"
    over.set()


def test_reads_share_a_connection_and_each_post_gets_a_new_one(service, call, monkeypatch):
    monkeypatch.setattr("flowstudio.tools.network.transport._KEEP_ALIVE_SECONDS", 60)
    for method in ("GET", "GET", "POST", "POST"):
        call(url=service.url, method=method)
    ports = [one.port for one in service.received]
    assert ports[0] == ports[1]
    assert len(set(ports)) == 3


def test_no_cookie_is_kept_and_no_proxy_is_used(start_service, call, monkeypatch):
    service, proxy = start_service(), start_service()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    for _ in range(2):
        call(url=service.on("/", headers={"Set-Cookie": "session=1"}))
    assert [one.headers["Cookie"] for one in service.received] == [None, None]
    assert proxy.received == []


def test_headers_follow_a_redirect_only_within_their_service(start_service, call):
    first, second = start_service(), start_service()
    first.on("/b", 307, headers={"Location": second.on("/c", body=b"here")})
    result = call(url=first.on("/a", 302, headers={"Location": "/b"}), headers={"X-Api-Key": "hush"})
    assert result["body"] == "here"
    assert [one.headers["X-Api-Key"] for one in first.received + second.received] == ["hush", "hush", None]


def test_redirects_are_bounded(service, failure):
    assert "more than 5 times" in failure(url=service.on("/", 302, headers={"Location": "/"})).message
    assert len(service.received) == 6


def test_a_post_is_followed_to_its_receipt_by_a_get(service, call):
    url = service.on("/pay", 303, headers={"Location": service.on("/receipt", body=b"paid")})
    assert call(url=url, method="POST", json={"a": 1})["body"] == "paid"
    assert [(one.method, one.body) for one in service.received] == [("POST", b'{"a":1}'), ("GET", b"")]


@pytest.mark.parametrize(
    ("status", "location"),
    [(301, "/new"), (307, "/new"), (308, "/new"), (303, "/missing"), (303, "mailto:ann@example.com")],
)
def test_a_redirected_post_is_never_sent_again_nor_said_not_to_have_happened(
    service, failure, status, location
):
    service.on("/missing", 404)
    error = failure(url=service.on("/pay", status, headers={"Location": location}), method="POST")
    assert error.kind == "interrupted"
    assert [one.method for one in service.received].count("POST") == 1


def test_what_a_service_sends_unasked_is_never_taken_for_the_next_reply(service):
    read, sent = threading.Event(), threading.Event()

    def reply_twice(handler):
        handler.reply(200, b"first")
        read.wait(60)
        handler.reply(200, b"unasked")
        sent.set()

    service.routes["/twice"] = reply_twice
    plain = service.on("/plain", 200, b"plain")

    async def get_all():
        async with httpx.AsyncClient(transport=GuardedTransport(keep_alive=True)) as client:
            texts = [(await client.get(url)).text for url in (plain, f"{service.url}/twice")]
            read.set()
            await asyncio.to_thread(sent.wait, 60)
            await asyncio.sleep(0.05)
            return [*texts, (await client.get(plain)).text]

    assert asyncio.run(get_all()) == ["plain", "first", "plain"]
    first, second, third = (request.port for request in service.received)
    assert first == second != third
