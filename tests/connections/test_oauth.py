import asyncio
import base64
import hashlib
import json
import threading
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

from flowstudio.connections import token_renewal
from flowstudio.connections.models import Connection
from flowstudio.tools.network import oauth

READ = {"connection": "crm", "url": "me"}
SECRET = {"clientSecret": "client-secret"}


class Provider:
    """Each refresh token works once, and only the newest access token is let in."""

    def __init__(self, service):
        self.service, self.asked, self.issued, self.lock = service, [], 0, threading.Lock()
        self.good = None
        service.routes |= {"/token": self.token, "/api/me": self.me}
        self.settings = {"tokenUrl": f"{service.url}/token", "clientId": "flows", "scopes": "read write"}

    def token(self, handler):
        form = dict(parse_qsl(next(one for one in self.service.received[::-1] if one.body).body.decode()))
        self.asked.append(form)
        time.sleep(0.15)  # long enough for other calls to want a token too
        with self.lock:
            if (
                handler.headers["Authorization"]
                != "Basic " + base64.b64encode(b"flows:client-secret").decode()
            ):
                return handler.reply(401, b'{"error": "invalid_client"}')
            if form.get("refresh_token", f"refresh-{self.issued}") != f"refresh-{self.issued}":
                return handler.reply(400, b'{"error": "invalid_grant"}')
            self.issued += 1
            self.good = f"access-{self.issued}"
            tokens = {
                "access_token": self.good,
                "refresh_token": f"refresh-{self.issued}",
                "expires_in": 3600,
            }
        return handler.reply(200, json.dumps(tokens).encode(), {"Content-Type": "application/json"})

    def me(self, handler):
        given = handler.headers["Authorization"]
        handler.reply(200 if given == f"Bearer {self.good}" else 401, given.encode())


@pytest.fixture
def provider(service):
    return Provider(service)


@pytest.fixture
def begun(use, add, admin, provider, service):
    settings = provider.settings | {"authorizeUrl": f"{service.url}/authorize?access_type=offline"}
    add("crm", f"{service.url}/api", signIn="oauth-code", secrets=SECRET, **settings)
    return dict(parse_qsl(urlsplit(admin.post("connections/crm/sign-in/").json()["url"]).query))


def finish(client, begun):
    return client.post("connection-sign-ins/", {"state": begun["state"], "code": "the-code"})


def test_an_application_gets_one_token_and_a_new_one_when_needed(
    use, add, admin, provider, service, monkeypatch
):
    add("crm", f"{service.url}/api", signIn="oauth-client", secrets=SECRET, **provider.settings)
    assert [use("http.request", READ)["body"] for _ in range(2)] == ["Bearer [secret]"] * 2
    assert provider.asked == [{"grant_type": "client_credentials", "scope": "read write"}]
    assert "access-1" not in str(list(Connection.objects.values()))

    provider.good = None  # revoked
    assert (use("http.request", READ | {"method": "POST"})["status"], provider.issued) == (200, 2)
    monkeypatch.setattr(oauth, "now_ms", lambda: token_renewal.now_ms() + 3_550_000)
    use("http.request", READ)
    assert [one.path for one in service.received[-2:]] == ["/token", "/api/me"]

    admin.patch("connections/crm/", {"secrets": {"clientSecret": "wrong-secret"}})
    assert "invalid_client" in admin.post("connections/crm/test/").json()["message"]


def test_a_payment_is_not_in_doubt_when_only_the_token_request_broke(use, add, provider, service):
    add("crm", f"{service.url}/api", signIn="oauth-client", secrets=SECRET, **provider.settings)
    service.on("/token", 502)
    error = use.failure("http.request", READ | {"method": "POST"})
    assert (error.kind, [one.path for one in service.received]) == ("step-failed", ["/token"])
    assert "Nobody knows" not in error.message


def test_a_person_signs_in_with_pkce(begun, use, admin, api, cast, provider):
    assert "must sign in" in use.failure("http.request", READ).message
    assert (begun["access_type"], begun["redirect_uri"]) == ("offline", "http://testserver/connections/")
    assert finish(api(cast.outsider), begun).status_code == 422
    assert finish(admin, begun).json()["signedIn"] is True
    [asked] = provider.asked
    challenge = base64.urlsafe_b64encode(hashlib.sha256(asked["code_verifier"].encode()).digest())
    assert (asked["code"], challenge.decode().rstrip("=")) == ("the-code", begun["code_challenge"])
    assert use("http.request", READ)["status"] == 200

    provider.issued, provider.good = 9, None
    error = use.failure("http.request", READ)
    assert (error.kind, "has run out" in error.message) == ("unavailable", True)

    settings = admin.get("connections/crm/").json()["settings"] | {"baseUrl": "https://other.example"}
    assert (
        admin.patch("connections/crm/", {"settings": settings, "secrets": SECRET}).json()["signedIn"] is False
    )
    assert finish(admin, begun).status_code == 409


def test_calls_at_the_same_time_use_a_refresh_token_once(begun, use, admin, provider):
    finish(admin, begun)

    async def together():
        return await asyncio.gather(*(use.start("http.request", READ) for _ in range(8)))

    for _ in range(2):
        provider.good = None
        assert {reply["status"] for reply in use.wait(together())} == {200}
    assert [one.get("refresh_token") for one in provider.asked] == [None, "refresh-1", "refresh-2"]


def test_a_call_that_is_stopped_while_it_renews_does_not_lose_the_new_token(begun, use, admin, provider):
    finish(admin, begun)
    provider.good = None

    async def stop_then_call():
        stopped = asyncio.create_task(use.start("http.request", READ))
        while len(provider.asked) < 2:
            await asyncio.sleep(0.01)
        stopped.cancel()
        return await use.start("http.request", READ)

    assert (use.wait(stop_then_call())["status"], provider.issued) == (200, 2)
