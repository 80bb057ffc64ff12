"""Where a request may go, what it carries, and what is kept or loaded for it."""

import asyncio
import base64
import subprocess
import sys
from dataclasses import replace
from ipaddress import ip_address

from flowstudio.agents.providers import asking
from flowstudio.agents.providers.requests import (
    Request,
)
from flowstudio.agents.providers.wire import may_serve_models
from tests.agents.asking import HELLO, PAY, ask, every_kind, failure, opened, run
from tests.support.model_server import KEY, calls, fails, says


def test_the_context_window_is_the_stated_one_or_the_listed_one_or_a_default(model):
    assert run(asking.context_window(opened(model, contextWindow=4096), "scripted")) == 4096
    assert run(asking.context_window(opened(model, "openai"), "gpt-5")) == 400_000
    assert run(asking.context_window(opened(model), "scripted")) == asking.DEFAULT_CONTEXT_WINDOW


@every_kind
def test_an_echoed_key_is_hidden_wherever_it_is_split(model, kind):
    encoded = base64.b64encode(KEY.encode()).decode()
    model.script(calls(("bank.pay", {"key": KEY}), text=["It is ", *KEY, " or ", *encoded]), fails(400, KEY))
    pieces = []
    message = ask(opened(model, kind), pieces.append, tools=[PAY]).message
    assert "".join(pieces) == message.text == "It is [secret] or [secret]"
    assert message.tool_uses[0].read_arguments() == {"key": "[secret]"}
    error = failure(opened(model, kind))
    assert "[secret]" in error.message
    assert error.__cause__ is None


@every_kind
def test_nothing_is_taken_from_the_environment(model, kind, monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC"):
        for name in ("API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{provider}_{name}", "from-outside")
        monkeypatch.setenv(f"{provider}_CUSTOM_HEADERS", "X-Extra: from-outside")
        monkeypatch.setenv(f"{provider}_BASE_URL", f"{model.url}/from-outside")
    model.script(says("Hi"))
    ask(opened(model, kind))
    assert "from-outside" not in model.received[0].path + str(model.received[0].headers)


def test_a_server_that_needs_no_key_is_sent_none(model):
    model.key = None
    model.script(says("Hi"))
    ask(opened(model, key=""))
    assert "Authorization" not in model.received[0].headers


def test_a_model_server_may_be_on_the_admins_own_network_but_not_at_a_reserved_address(monkeypatch):
    monkeypatch.delenv("FLOWSTUDIO_PRIVATE_HOSTS", raising=False)
    verdicts = {"127.0.0.1": True, "::1": True, "192.168.1.9": True, "169.254.0.1": False, "0.0.0.0": False}
    assert {host: may_serve_models(host, ip_address(host), 80) for host in verdicts} == verdicts


def test_a_client_is_kept_until_its_connection_changes(model):
    model.answer = lambda _: says("Hi")
    connection, request = opened(model), Request(model="scripted", messages=[HELLO])

    async def work():
        await asyncio.gather(*(asking.ask(connection, request) for _ in range(3)))
        first = await asking._model(connection, "scripted")
        assert await asking._model(replace(connection), "scripted") is first
        model.key = "a-rotated-key"
        await asking.ask(replace(opened(model, key=model.key), id=connection.id, revision=2), request)

    run(work())
    assert model.received[-1].headers["Authorization"] == "Bearer a-rotated-key"


def test_the_providers_libraries_wait_for_first_use():
    program = (
        "import sys, flowstudio.agents.providers.asking, flowstudio.agents.providers.kinds;"
        "print({'pydantic_ai', 'openai', 'anthropic', 'httpx2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
