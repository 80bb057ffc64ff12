"""How a request fails, and when it is sent again."""

import asyncio
import socket

import pytest

from flowstudio.agents.providers.requests import (
    ContextOverflowError,
)
from flowstudio.connections.kinds import KINDS
from flowstudio.engine.agents.messages import Message, Text
from flowstudio.language.failures import StepError
from tests.agents.asking import COMPATIBLE, ask, every_kind, failure, opened, run
from tests.support.model_server import Answer, fails, says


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


def test_a_reply_to_a_prompt_that_the_server_cut_short_is_not_used(model):
    contract = [Message("user", [Text("The fee is due. " * 1000)])]
    model.script(says("Pay.", usage=(2050, 5)), says("Pay.", usage=(5000, 5)), says("Pay.", usage=None))
    error = failure(opened(model), messages=contract)
    assert (type(error), error.usage.input_tokens) == (ContextOverflowError, 2050)
    assert "read only 2,050 tokens" in error.message
    assert [ask(opened(model), messages=contract).message.text for _ in range(2)] == ["Pay.", "Pay."]
