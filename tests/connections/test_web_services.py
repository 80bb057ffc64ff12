import base64
import json
from urllib.parse import quote

import pytest

from flowstudio.tools.network.authenticated import resolve_under_base

BASE = "https://bank.example/api/v1"
TOKEN = "tok/en+0123456789"
KEY = {"headers": {"Authorization": f"Bearer {TOKEN}", "X-Key": "second-secret"}}


@pytest.mark.parametrize(
    ("given", "whole"),
    [
        ("pay", f"{BASE}/pay"),
        ("/pay?next=../a", f"{BASE}/pay?next=../a"),
        ("/", BASE),
        ("?page=2", f"{BASE}?page=2"),
        ("items:batch", f"{BASE}/items:batch"),
        ("files/a..b", f"{BASE}/files/a..b"),
        (f"{BASE}/pay", f"{BASE}/pay"),
        ("HTTPS://BANK.example:443/api/v1", "HTTPS://BANK.example:443/api/v1"),
    ],
)
def test_an_address_may_be_relative_to_the_base_or_beneath_it(given, whole):
    assert resolve_under_base(BASE, given) == whole


@pytest.mark.parametrize(
    "given",
    [
        "../admin",
        "a/../b",
        "%2e%2e/admin",
        "%252E%252E%252Fadmin",
        "..;/admin",
        "a\\..\\..\\admin",
        "．．/admin",
        "..#",
        f"{BASE}/../v2",
        f"{BASE}0/pay",
        f"{BASE}%2fpay",
        "https://bank.example/api",
        "https://bank.example.other.example/api/v1",
        "https://bank.example@other.example/api/v1",
        "https://ann@bank.example/api/v1",
        "https://bank.example:8443/api/v1",
        "http://bank.example/api/v1",
        "//other.example/api/v1",
        "pay\r\nX: y",
    ],
)
def test_no_other_address_is_beneath_it(given):
    assert resolve_under_base(BASE, given) is None


def test_the_secrets_go_to_the_base_address_and_nowhere_else(use, add, start_service):
    service, other = start_service(), start_service()
    add(
        "bank",
        f"{service.url}/v1/",
        secrets=KEY | {"query": {"key": "in-the-query"}},
        plainHeaders={"V": "2"},
    )
    sent = {"connection": "bank", "method": "POST", "headers": {"authorization": "mine"}, "query": {"a": 1}}
    assert use("http.request", sent | {"url": "pay"})["status"] == 200
    [seen] = service.received
    assert seen.path == "/v1/pay?a=1&key=in-the-query"
    assert (seen.headers.get_all("Authorization"), seen.headers["V"]) == ([f"Bearer {TOKEN}"], "2")
    assert use.failure("http.request", sent | {"url": other.url}).kind == "step-failed"
    assert other.received == []

    for target, goal in ((other, f"{other.url}/v1/a"), (service, "/outside"), (service, "/v1/inside")):
        service.on("/v1/moved", 302, headers={"Location": goal})
        use("http.request", {"connection": "bank", "url": "moved"})
        followed = target.received[-1]
        assert goal.endswith(followed.path)
        assert (followed.headers["Authorization"], followed.headers["X-Key"]) == (None, None)


def test_what_a_service_echoes_comes_back_without_the_secrets(use, add, service):
    add("bank", service.url, secrets=KEY)
    echo = {TOKEN: quote(TOKEN, safe=""), "b": base64.b64encode(b"second-secret").decode(), "n": 7}
    headers = {"Content-Type": "application/json", "X-Seen": f"Bearer {TOKEN}"}
    service.on("/echo", body=json.dumps(echo).encode(), headers=headers)
    reply = use("http.request", {"connection": "bank", "url": "echo"})
    assert reply["body"] == {"[secret]": "[secret]", "b": "[secret]", "n": 7}
    assert reply["headers"]["x-seen"] == "[secret]"

    service.on("/no", 403, ("." * 290 + TOKEN).encode())  # the excerpt would end inside it
    assert use.failure("http.request", {"connection": "bank", "url": "no"}).message.endswith(".[secret]”.")
    service.on("/moved", 307, headers={"Location": f"/login/{TOKEN}"})
    moved = use.failure("http.request", {"connection": "bank", "url": "moved", "method": "POST"})
    assert "/login/[secret]" in moved.message


def test_basic_sign_in_and_the_private_address_rule(use, add, admin, service, monkeypatch):
    add("bank", service.url, signIn="basic", username="ann", secrets={"password": "pä:ss"})
    service.routes["/me"] = lambda one: one.reply(body=one.headers["Authorization"].encode())
    assert use("http.request", {"connection": "bank", "url": "me"})["body"] == "[secret]"
    assert base64.b64decode(service.received[0].headers["Authorization"][6:]).decode() == "ann:pä:ss"
    monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", "")
    assert "private network" in use.failure("http.request", {"connection": "bank", "url": "me"}).message
    assert "private network" in admin.post("connections/bank/test/").json()["message"]
    assert len(service.received) == 1


@pytest.mark.parametrize(
    ("status", "settings", "ok", "said"),
    [
        (200, {}, True, "answered"),
        (404, {}, True, "To try the secrets too"),
        (404, {"testPath": "/"}, False, "404"),
        (401, {}, False, "401 Unauthorized: “Bad key [secret]”"),
    ],
)
def test_the_test_says_how_far_it_got(add, admin, service, status, settings, ok, said):
    add("bank", service.url, secrets=KEY, **settings)
    service.on("/", status, f"Bad key {TOKEN}".encode())
    result = admin.post("connections/bank/test/").json()
    assert result["ok"] is ok
    assert said in result["message"]
