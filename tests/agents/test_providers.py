import asyncio
import base64
import json
import socket
import subprocess
import sys
import threading
import uuid
from dataclasses import replace
from decimal import Decimal
from ipaddress import ip_address

import msgspec
import pytest

from flowstudio.agents.providers import asking
from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.agents.providers.requests import (
    ContextOverflowError,
    ModelError,
    Prices,
    Progress,
    Request,
    ToolOffer,
)
from flowstudio.agents.providers.tool_names import wire_name
from flowstudio.agents.providers.wire import may_serve_models
from flowstudio.connections.kinds import KINDS, OpenConnection
from flowstudio.connections.scrubbing import Scrubber
from flowstudio.engine.messages import Attachment, Message, Text, ToolResult, ToolUse
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from tests.support.model_server import KEY, Answer, calls, fails, says

COMPATIBLE = "openai-compatible"
every_kind = pytest.mark.parametrize("kind", MODEL_KINDS)
HELLO = Message("user", [Text("Hello")])
PAY = ToolOffer(
    "bank.pay",
    "Pays.",
    {"type": "object", "properties": {"sum": {"type": "number", "minimum": Decimal("0.01")}}},
)
TOPIC = {
    "type": "object",
    "properties": {"topic": {"type": "string", "enum": ["bill", "bug"]}},
    "required": ["topic"],
    "additionalProperties": False,
}
KNOWN = {"anthropic": "claude-sonnet-5-5", "openai": "gpt-6.1-sol", COMPATIBLE: "scripted"}


def opened(model, kind=COMPATIBLE, key=KEY, **settings):
    body = model.connection(kind, key=key)
    return OpenConnection(
        id=uuid.uuid4(),
        revision=1,
        workspace_id=1,
        name="models",
        kind=kind,
        settings=KINDS[kind].settings.model_validate(body["settings"] | settings),
        secrets=KINDS[kind].secrets.model_validate(body["secrets"]),
        scrub=Scrubber(body["secrets"]),
    )


def run(work):
    async def then_close():
        try:
            return await work
        finally:
            await asking.close()

    return asyncio.run(then_close())


def ask(connection, on_text=None, **request):
    request = Request(**{"model": KNOWN[connection.kind], "messages": [HELLO], **request})
    return run(asking.ask(connection, request, on_text=on_text))


def failure(connection, **request):
    with pytest.raises(ModelError) as caught:
        ask(connection, **request)
    return caught.value


@every_kind
def test_a_reply_streams_and_its_tokens_are_priced_exactly(model, kind):
    model.script(says("Good morning, Zoë.", usage=(7, 3)))
    pieces = []
    reply = ask(
        opened(model, kind), pieces.append, instructions="Be brief.", prices=Prices(Decimal("0.1"), 20)
    )
    assert pieces == ["Good ", "morning, ", "Zoë", "."]
    assert reply.message == Message("assistant", [Text("Good morning, Zoë.")])
    assert (reply.usage.cost, reply.usage.estimated) == (Decimal("0.0000607"), False)
    assert model.received[0].texts == ["Be brief.", "Hello"]


@pytest.mark.filterwarnings("ignore:Model .* is deprecated")  # their prices no longer change
@pytest.mark.parametrize(
    ("kind", "name", "tier", "cents"),
    [
        ("anthropic", "claude-sonnet-4-5", None, "0.288"),  # 400 at $3, 600 cached at $0.30, 100 at $15
        ("openai", "gpt-5", None, "0.1575"),  # 400 at $1.25, 600 cached at $0.125, 100 at $10
        ("openai", "gpt-5", "flex", "0.07875"),
        (COMPATIBLE, "gpt-5", None, "0.1575"),
        (COMPATIBLE, "llama3.2:3b", None, None),
        (COMPATIBLE, "gpt-oss-20b", None, None),
    ],
)
def test_listed_prices_count_cached_tokens_and_an_unknown_price_is_flagged(model, kind, name, tier, cents):
    model.script(says("Hi", usage=(1000, 100), cached=600))
    usage = ask(opened(model, kind), model=name, service_tier=tier).usage
    assert (usage.input_tokens, usage.cache_read_tokens, usage.output_tokens) == (1000, 600, 100)
    assert (usage.cost, usage.price_known) == (Decimal(cents or 0), cents is not None)
    assert model.received[0].body.get("service_tier") == tier


@every_kind
def test_tool_calls_come_back_as_written_and_can_be_stored_and_sent_again(model, kind):
    long_number = '{"sum": 9007199254740993.10}'
    uses = [("bank.pay", long_number, "a"), ("bank.pay", '{"sum": ', "b"), ("invented", "{}", "c")]
    model.script(calls(*uses, text="Paying."), says("Paid."))
    connection = opened(model, kind)
    asked = ask(connection, tools=[PAY]).message
    assert asked.tool_uses == [ToolUse(id, name, arguments) for name, arguments, id in uses]
    assert asked.tool_uses[0].read_arguments() == {"sum": Decimal("9007199254740993.10")}
    with pytest.raises(codec.UnreadableJsonError):
        asked.tool_uses[1].read_arguments()

    stored = msgspec.json.decode(codec.dumps(asked), type=Message)
    results = [ToolResult(use.id, use.name, f"Result {use.id}", use.id != "a") for use in asked.tool_uses]
    steer = Message("user", [Text("Hurry")])
    ask(connection, tools=[PAY], messages=[HELLO, stored, Message("user", results), steer])
    assert model.received[1].tools == ["bank_pay"]
    sent = "\n".join(model.received[1].texts)
    assert sent.index("Result a") < sent.index("Result b") < sent.index("Result c") < sent.index("Hurry")


@every_kind
def test_a_call_id_used_twice_is_left_for_the_conversation_to_refuse(model, kind):
    model.script(calls(("bank.pay", {"sum": 1}, "same"), ("bank.pay", {"sum": 2}, "same")))
    assert [use.id for use in ask(opened(model, kind), tools=[PAY]).message.tool_uses] == ["same", "same"]


def test_different_tools_never_share_a_name_on_the_wire():
    names = ["a.b_c", "a_b.c", "a.b.c", "a_b_c", "é", "è", "x" * 70 + "1", "x" * 70 + "2"]
    wired = [wire_name(name) for name in names]
    assert len(set(wired)) == len(names)
    assert all(len(name) <= 64 and name.isascii() and "." not in name for name in wired)


@pytest.mark.parametrize("kind", ["anthropic", COMPATIBLE])
def test_reasoning_goes_back_only_to_the_connection_that_gave_it(model, kind):
    model.script(calls(("bank.pay", {}, "a"), thinking="Let me see."), says("Done."), says("Done."))
    connection = opened(model, kind)
    asked = ask(connection, tools=[PAY], effort="high").message
    history = [HELLO, asked, Message("user", [ToolResult("a", "bank.pay", "ok")])]
    ask(connection, tools=[PAY], effort="high", messages=history)
    ask(replace(connection, name="other"), tools=[PAY], messages=history)
    assert ["Let me see." in json.dumps(one.body) for one in model.received] == [False, True, False]
    assert asked.text == ""


def test_effort_reaches_each_provider_in_its_own_words(model):
    model.answer = lambda _: says("Hi")
    for kind in MODEL_KINDS:
        ask(opened(model, kind), effort="low")
    anthropic, openai, compatible = (one.body for one in model.received)
    assert anthropic["output_config"]["effort"] == "low"
    assert (openai["reasoning"]["effort"], openai["store"]) == ("low", False)
    assert compatible["reasoning_effort"] == "low"


@every_kind
def test_a_schema_is_sent_and_a_fenced_answer_is_unwrapped(model, kind):
    model.script(says('Here:\n```json\n{"topic": "bug"}\n```'))
    assert ask(opened(model, kind), output_schema=TOPIC).message.text == '{"topic": "bug"}'
    key = {"anthropic": "output_config", "openai": "text", COMPATIBLE: "response_format"}[kind]
    assert '["bill", "bug"]' in json.dumps(model.received[0].body[key])


def test_a_schema_is_only_described_where_it_is_refused_or_would_rule_out_tools(model):
    model.script(fails(400, "This response_format type is unavailable"), says("{}"), says("{}"))
    ask(opened(model), output_schema=TOPIC)
    ask(opened(model), output_schema=TOPIC, tools=[PAY])
    assert ["response_format" in one.body for one in model.received] == [True, False, False]
    assert all('["bill","bug"]' in one.texts[0] for one in model.received)


@every_kind
def test_images_and_documents_travel_with_their_names(model, kind):
    model.script(says("Seen."))
    files = {"1": b"\x89PNG picture", "2": b"%PDF-1.7 document"}
    blocks = [Attachment("1", "a.png", "image/png"), Attachment("2", "b.pdf", "application/pdf")]
    ask(opened(model, kind), messages=[Message("user", [Text("Read"), *blocks])], files=files)
    sent = json.dumps(model.received[0].body)
    assert all(base64.b64encode(content).decode() in sent for content in files.values())
    assert "b.pdf" in sent


def test_a_server_that_ignores_stream_still_works(model):
    model.script(calls(("bank.pay", {"sum": 1}), ("bank.pay", {"sum": 2}), text="Two.", plain=True))
    reply = ask(opened(model), tools=[PAY])
    assert (reply.message.text, reply.usage.input_tokens) == ("Two.", 10)
    assert [use.read_arguments() for use in reply.message.tool_uses] == [{"sum": 1}, {"sum": 2}]
    model.script(Answer(body=b'\n{"choices": [{"message": {"content": "Bare"}}]}'))
    assert ask(opened(model)).message.text == "Bare"


@pytest.mark.parametrize("plain", [True, False])
def test_tokens_that_a_server_does_not_report_are_estimated(model, plain):
    model.script(says("x" * 400, usage=None, plain=plain))
    usage = ask(opened(model), prices=Prices(0, 1_000_000)).usage
    assert (usage.estimated, usage.cost) == (True, 100)


@every_kind
@pytest.mark.parametrize(
    ("ending", "words"),
    [("length", "cut off"), ("refusal", "declined"), ("broken", "broke off"), ("overloaded", "later")],
)
def test_an_unfinished_reply_fails_and_is_still_charged(model, kind, ending, words):
    model.script(says("Half of a reply", ending=ending))
    error = failure(opened(model, kind), prices=Prices(100, 100))
    assert (error.kind, len(model.received)) == ("provider", 1)
    assert words in error.message
    assert error.usage.cost > 0


@every_kind
@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (fails(404, "No such model", type="not_found_error"), "does not know the model"),
        (fails(429, "Slow down", type="rate_limit_error", retry_after=600), "Try again in 600 seconds"),
        (fails(402, "No credit", type="billing_error"), "out of credit"),
        (fails(400, "Images are not supported"), "It said: “Images are not supported”"),
        (fails(500), "status 500"),
        (Answer(body=b"<html>Welcome</html>"), "not a model's reply"),
        (Answer(status=307, body=b"", headers={"Location": "/v1/elsewhere"}), "connection “models”"),
        (says(""), "empty reply"),
    ],
)
def test_a_failure_is_explained_and_not_tried_again(model, kind, answer, words):
    model.script(answer)
    error = failure(opened(model, kind))
    assert (error.kind, len(model.received)) == ("provider", 1)
    assert words in error.message


def test_an_address_that_cannot_be_one_is_named(model):
    connection = opened(model, baseUrl="http://127.0.0.256/v1")
    assert "address of the connection “models” is not valid" in failure(connection).message
    with pytest.raises(StepError, match="Check the address"):
        run(KINDS[COMPATIBLE].test(connection))


def test_an_account_out_of_credit_is_not_mistaken_for_a_busy_server(model):
    model.script(fails(429, "Quota", type="insufficient_quota", code="insufficient_quota"))
    assert "out of credit" in failure(opened(model, "openai")).message
    assert len(model.received) == 1


@every_kind
def test_a_wrong_key_and_a_dead_server_are_named_by_a_request_and_by_the_test(model, kind):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        dead = opened(model, kind, baseUrl=f"http://127.0.0.1:{unused.getsockname()[1]}")
        for connection, words in (
            (opened(model, kind, key="wrong-key"), "API key"),
            (dead, "not be reached"),
        ):
            error = failure(connection)
            assert (error.kind, error.usage.cost) == ("provider", 0)
            assert words in error.message
            assert "wrong-key" not in error.message
            with pytest.raises(StepError, match=words):
                run(KINDS[kind].test(connection))
    assert run(KINDS[kind].test(opened(model, kind))) == "Connected. It offers scripted."


@every_kind
def test_a_busy_server_is_asked_again_when_it_says_but_only_three_times(model, kind, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: (seconds and waits.append(seconds), sleep(0))[1])
    model.script(fails(429, retry_after=7), fails(529, type="overloaded_error"), says("At last"))
    assert ask(opened(model, kind)).message.text == "At last"
    assert 7 <= waits[0] <= 8.4
    assert 2 <= waits[1] <= 2.4
    model.answer = lambda _: fails(429, retry_after=0)
    assert "rate limit" in failure(opened(model, kind)).message
    assert len(model.received) == 3 + 4


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        ("anthropic", fails(400, "prompt is too long: 3 tokens > 2 maximum", type="invalid_request_error")),
        ("openai", fails(400, "Too long.", code="context_length_exceeded")),
        (
            COMPATIBLE,
            fails(400, "request exceeds the available context size", type="exceed_context_size_error"),
        ),
        (COMPATIBLE, fails(500, "Context size has been exceeded.")),
        (COMPATIBLE, fails(200, "the request exceeds the available context size")),
    ],
)
def test_an_overflow_is_told_apart(model, kind, answer):
    model.script(answer)
    assert type(failure(opened(model, kind))) is ContextOverflowError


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


@every_kind
def test_a_cancelled_request_drops_the_half_streamed_block_and_is_charged(model, kind):
    model.script(says("Half of it", thinking="Hm.", hold=threading.Event()))
    progress = Progress()

    async def work():
        began = asyncio.Event()
        request = Request(model=KNOWN[kind], messages=[HELLO], prices=Prices(100, 100))
        task = asyncio.create_task(
            asking.ask(opened(model, kind), request, on_text=lambda _: began.set(), progress=progress)
        )
        await asyncio.wait_for(began.wait(), 60)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    run(work())
    assert [block.text for block in progress.finished] == ([] if kind == "openai" else ["Hm."])
    assert progress.usage.cost > 0


def test_a_listener_that_fails_and_half_a_character_spoil_nothing(model):
    model.script(says(["Smile \ud83d", "\ude00 and \ud83d"]))
    assert ask(opened(model), lambda _: 1 / 0).message.text == "Smile 😀 and \ufffd"


def test_the_providers_libraries_wait_for_first_use():
    program = (
        "import sys, flowstudio.agents.providers.asking, flowstudio.agents.providers.kinds;"
        "print({'pydantic_ai', 'openai', 'anthropic', 'httpx2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
