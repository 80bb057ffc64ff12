"""What a request costs, however it ends."""

import asyncio
import threading
from decimal import Decimal

import pytest

from flowstudio.agents.providers import asking
from flowstudio.agents.providers.requests import (
    Progress,
    Request,
)
from flowstudio.engine.agents.messages import Message, Text
from flowstudio.language.agents import Prices
from tests.agents.asking import COMPATIBLE, HELLO, KNOWN, ask, every_kind, failure, opened, run
from tests.support.model_server import says


@every_kind
def test_a_reply_streams_and_its_tokens_are_priced_exactly(model, kind):
    model.script(says("Good morning, Zoë.", usage=(7, 3)))
    pieces = []
    reply = ask(
        opened(model, kind),
        pieces.append,
        instructions="Be brief.",
        prices=Prices(inputPerMillion=Decimal("0.1"), outputPerMillion=20),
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


@pytest.mark.parametrize("plain", [True, False])
def test_tokens_that_a_server_does_not_report_are_estimated(model, plain):
    model.script(says("x" * 400, usage=None, plain=plain))
    usage = ask(opened(model), prices=Prices(inputPerMillion=0, outputPerMillion=1_000_000)).usage
    assert (usage.estimated, usage.cost) == (True, 100)


@every_kind
@pytest.mark.parametrize(
    ("ending", "words"),
    [("length", "cut off"), ("refusal", "declined"), ("broken", "broke off"), ("overloaded", "later")],
)
def test_an_unfinished_reply_fails_and_is_still_charged(model, kind, ending, words):
    model.script(says("Half of a reply", ending=ending))
    error = failure(opened(model, kind), prices=Prices(inputPerMillion=100, outputPerMillion=100))
    assert (error.kind, len(model.received)) == ("provider", 1)
    assert words in error.message
    assert error.usage.cost > 0


@every_kind
def test_a_cancelled_request_drops_the_half_streamed_block_and_is_charged(model, kind):
    model.script(says("Half of it", thinking="Hm.", hold=threading.Event()))
    progress = Progress()

    async def work():
        began = asyncio.Event()
        request = Request(
            model=KNOWN[kind], messages=[HELLO], prices=Prices(inputPerMillion=100, outputPerMillion=100)
        )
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
