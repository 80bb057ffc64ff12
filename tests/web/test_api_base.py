import asyncio
import gzip
from decimal import Decimal

import httpx
import pytest
from drf_spectacular.settings import spectacular_settings
from drf_spectacular.validation import validate_schema

from flowstudio.web import exact_json, whole_bodies
from flowstudio.workspaces import tokens
from flowstudio.workspaces.models import Token, User


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "nothing/", None, 404, "nothing at this address"),
        ("POST", "tokens", {}, 404, "slash"),
        ("DELETE", "tokens/7/", None, 404, "nothing at this address"),
        ("PUT", "me/", {}, 405, "does not take PUT"),
        ("POST", "tokens/", b"{", 400, "not valid JSON"),
        ("POST", "tokens/", b'{"name": "\xff"}', 400, "UTF-8"),
        ("POST", "tokens/", b'{"name": "\\ud800"}', 400, "not valid JSON"),
        pytest.param("POST", "tokens/", b"[" * 100_000, 400, "nested", id="deep"),
        ("POST", "tokens/", b'{"name": 1e999999}', 400, "digits"),
        ("POST", "tokens/", [], 422, "must be a JSON object"),
        ("POST", "tokens/", None, 422, "“name” is missing"),
        ("PATCH", "people/a%00b/", {}, 400, "NUL"),
        ("GET", "audit/?actor=a%00b", None, 400, "NUL"),
        ("GET", "audit/?limit=0", None, 422, "“limit” must be"),
        ("GET", "audit/?cursor=abc", None, 400, "cursor"),
    ],
)
def test_a_bad_request_gets_a_problem_that_names_the_cause(cast, api, method, path, body, status, cause):
    answer = api(cast.admin).call(method, path, body)

    assert (answer.status_code, answer["Content-Type"]) == (status, "application/problem+json")
    assert answer.json()["status"] == status
    assert cause in answer.json()["detail"]


def test_a_packed_body_is_refused_as_such(cast, api):
    answer = api(cast.admin).post("tokens/", gzip.compress(b"{}"), headers={"Content-Encoding": "gzip"})

    assert (answer.status_code, "Content-Encoding" in answer.json()["detail"]) == (415, True)


def test_another_media_type_is_refused(cast, api):
    answer = api(cast.admin).post("tokens/", b"name=x", content_type="application/x-www-form-urlencoded")

    assert (answer.status_code, "application/json" in answer.json()["detail"]) == (415, True)


def test_json_past_the_limit_is_refused(cast, api, monkeypatch):
    monkeypatch.setattr(exact_json, "MAX_JSON_BYTES", 20)

    assert api(cast.admin).post("tokens/", {"name": "x" * 9}).status_code == 201
    assert api(cast.admin).post("tokens/", {"name": "x" * 10}).status_code == 413


def test_an_unforeseen_error_is_a_problem_that_gives_nothing_away(cast, api, monkeypatch):
    admin = api(cast.admin)
    admin.django.raise_request_exception = False
    monkeypatch.setattr(tokens, "create_token", lambda *_, **__: 1 / 0)
    answer = admin.post("tokens/", {"name": "x"})

    assert (answer.json()["status"], "division" in answer.text) == (500, False)


def test_pages_neither_skip_nor_repeat_when_rows_tie_or_arrive(cast, api):
    member = api(cast.member)
    for number in range(6):
        member.post("tokens/", {"name": str(number)})
    Token.objects.update(created_at="2020-01-01T00:00:00.000001Z")
    expected = sorted(str(token.id) for token in cast.member.tokens.all())

    seen, path = [], "tokens/?limit=2"
    while path:
        page = member.get(path).json()
        seen += [token["id"] for token in page["results"]]
        member.post("tokens/", {"name": "newer"})
        path = page["next"]

    assert seen == expected


def test_a_json_column_keeps_order_digits_and_nul(cast):
    value = {"z": Decimal("250.10"), "a": [9007199254740993, "x\0y", None]}
    User.objects.filter(id=cast.member.id).update(roles=value)

    assert repr(User.objects.get(id=cast.member.id).roles) == repr(value)


def test_the_openapi_description_is_valid_and_has_the_keys_of_the_wire(db, api):
    description = api(None).get("schema/").json()
    created = description["components"]["schemas"]["CreatedToken"]

    validate_schema(spectacular_settings.DEFAULT_GENERATOR_CLASS().get_schema(public=True))
    assert created["required"] == ["id", "name", "holder", "createdAt", "expiresAt", "token"]
    assert description["paths"]["/api/v1/tokens/"]["post"]["security"] == [{"token": []}]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_never_reaches_django(monkeypatch, chunked):
    monkeypatch.setattr(whole_bodies, "MAX_REQUEST_BYTES", 10)

    async def chunks():
        yield b"x" * 6
        yield b"x" * 5

    async def post():
        transport = httpx.ASGITransport(whole_bodies.whole_bodies(None))
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post("http://testserver/", content=chunks() if chunked else b"x" * 11)

    assert asyncio.run(post()).json()["status"] == 413


def test_a_request_for_another_host_is_told_which_setting_names_ours(client, settings):
    settings.ALLOWED_HOSTS = ["flows.test"]
    refused = client.get("/api/v1/me/", headers={"Host": "other.test"})

    assert (refused.status_code, "FLOWSTUDIO_PUBLIC_URL" in refused.json()["detail"]) == (400, True)
