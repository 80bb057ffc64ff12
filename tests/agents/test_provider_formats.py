"""What is said to each provider, and how its reply is read."""

import base64
import json
from dataclasses import replace
from decimal import Decimal

import msgspec
import pytest

from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.agents.providers.tool_names import wire_name
from flowstudio.engine.agents.messages import Attachment, Message, Text, ToolResult, ToolUse
from flowstudio.language import codec
from tests.agents.asking import COMPATIBLE, HELLO, PAY, ask, every_kind, opened
from tests.support.model_server import Answer, calls, fails, says

TOPIC = {
    "type": "object",
    "properties": {"topic": {"type": "string", "enum": ["bill", "bug"]}},
    "required": ["topic"],
    "additionalProperties": False,
}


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


def test_a_listener_that_fails_and_half_a_character_spoil_nothing(model):
    model.script(says(["Smile \ud83d", "\ude00 and \ud83d"]))
    assert ask(opened(model), lambda _: 1 / 0).message.text == "Smile 😀 and \ufffd"
