import json
import socket
import sys
import threading
from decimal import Decimal

import pytest
import uvicorn

from flowstudio.tools.registry import signatures
from tests.connections import mcp_server
from tests.support.flows import flow
from tests.support.waiting import eventually

KEY = {"headers": {"Authorization": "Bearer shop-secret-key"}}
ORDER = {"lines": [{"item": "Pen", "unit_price": Decimal("2.50")}], "note": None}


class Shop:
    """The server behind a gateway, which can be told to answer its tool calls itself."""

    def __init__(self):
        self.app, self.gateway_status, self.calls = mcp_server.build().streamable_http_app(), None, 0

    async def __call__(self, scope, receive, send):
        is_call = dict(scope.get("headers", ())).get(b"mcp-method") == b"tools/call"
        self.calls += is_call
        if is_call and self.gateway_status:
            await send({"type": "http.response.start", "status": self.gateway_status})
            await send({"type": "http.response.body"})
        else:
            await self.app(scope, receive, send)


@pytest.fixture
def shop(monkeypatch):
    monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", "127.0.0.1")
    shop = Shop()
    with socket.create_server(("127.0.0.1", 0)) as listening:
        shop.url = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        server = uvicorn.Server(uvicorn.Config(shop, log_config=None, interface="asgi3"))
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        eventually(lambda: server.started)
        yield shop
        server.should_exit = True
        thread.join()


def test_a_servers_tools_are_typed_and_only_a_read_is_repeatable(add, admin, api, cast, shop):
    add("shop", shop.url, "mcp", secrets=KEY)
    assert admin.post("connections/shop/test/").json()["message"] == "The server answered, and has 2 tools."
    tools = signatures(cast.workspace.id)
    order = tools["shop/place_order"]
    assert (order.title, order.description) == ("Place an order", "Orders the items.")
    assert order.input_schema["properties"]["lines"]["items"]["required"] == ["item", "unit_price"]
    assert (order.repeatable({}), tools["shop/who_am_i"].repeatable({})) == (False, True)
    assert "shop/place_order" not in signatures(cast.outsider.workspace_id)

    step = {"name": "a", "kind": "tool", "tool": "shop/place_order", "assignTo": "order", "next": "b"}
    steps = [step | {"input": {"lines": "many"}}, {"name": "b", "kind": "done", "output": "{{$.order.totl}}"}]
    faults = api(cast.author).post("check/", {"definition": flow("buy", *steps)}).json()["faults"]
    assert [one["code"] for one in faults] == ["bad-input", "unknown-value"]


def test_a_servers_tools_are_called(use, add, shop):
    add("shop", shop.url, "mcp", secrets=KEY)
    assert use("shop/place_order", ORDER) == {"number": 9007199254740993, "total": Decimal("2.5")}
    assert use("shop/who_am_i", {}) == {"text": "You are [secret]", "data": None}
    refused = use.failure("shop/place_order", {"lines": []})
    assert (refused.kind, "An order needs a line." in refused.message) == ("interrupted", True)
    assert use.failure("shop/gone", {}).kind == "unavailable"

    before = shop.calls
    inexact = {"lines": [{"item": "Pen", "unit_price": Decimal("0.12345678901234567891")}]}
    assert "too many digits" in use.failure("shop/place_order", inexact).message
    assert use.failure("shop/place_order", {"lines": [{}]}).message == "“Item” has no value."
    assert shop.calls == before

    for status, tool, kind in (
        (500, "place_order", "interrupted"),
        (502, "place_order", "interrupted"),
        (502, "who_am_i", "step-failed"),
        (401, "place_order", "step-failed"),
    ):
        shop.gateway_status, before = status, shop.calls
        error = use.failure(f"shop/{tool}", ORDER if tool == "place_order" else {})
        assert (error.kind, str(status) in error.message, shop.calls) == (kind, True, before + 1)


def test_what_is_no_mcp_server_is_not_added(admin, start_service, monkeypatch):
    service, other = start_service(), start_service()

    def refusal(url):
        body = {"name": "shop", "kind": "mcp", "settings": {"baseUrl": url}, "secrets": KEY}
        refused = admin.post("connections/", body)
        assert refused.status_code == 422
        return refused.json()["detail"]

    assert "as an MCP server should" in refusal(service.on("/page", body=b"<html>"))
    assert "401" in refusal(service.on("/locked", 401))
    assert "has moved" in refusal(service.on("/moved", 307, headers={"Location": other.url}))
    monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", "")
    assert "private network" in refusal(other.url)
    assert other.received == []


def test_a_program_runs_only_as_the_operator_registered_it(use, admin, monkeypatch):
    def add(server, **variables):
        settings, secrets = {"server": server}, {"variables": variables}
        return admin.post(
            "connections/", {"name": "shop", "kind": "mcp-local", "settings": settings, "secrets": secrets}
        )

    registered = {"shop": {"command": [sys.executable, mcp_server.__file__], "variables": ["SHOP_KEY"]}}
    monkeypatch.setenv("FLOWSTUDIO_MCP_SERVERS", json.dumps(registered))
    assert "has not listed" in add("other").json()["detail"]
    assert "does not allow the variable “OTHER”" in add("shop", OTHER="a").json()["detail"]
    assert add("shop", SHOP_KEY="shop-secret-key").status_code == 201
    assert use("shop/who_am_i", {})["text"] == "You are [secret]"
    monkeypatch.delenv("FLOWSTUDIO_MCP_SERVERS")
    assert use.failure("shop/who_am_i", {}).kind == "unavailable"
