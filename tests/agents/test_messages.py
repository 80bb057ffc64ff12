from decimal import Decimal

import pytest

from flowstudio.agents.providers.requests import ContextOverflowError, ModelError, Usage
from flowstudio.engine.agents.messages import Text, ToolUse
from tests.support.crew import PAY, asks, cut_short, says, texts, uses


def heard(crew):
    """What each request had that came after the model's last reply."""
    return [texts(one)[-_unanswered(one) :] for one in crew.requests]


def _unanswered(request):
    return [*(one.role for one in request.messages[::-1]), "assistant"].index("assistant")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("one-at-a-time", [["Paid", "s1"], ["s2"], ["f1"], ["f2"]]),
        ("all", [["Paid", "s1", "s2"], ["f1", "f2"]]),
    ],
)
def test_steering_joins_after_the_batch_and_follow_ups_once_the_agent_would_stop(crew, mode, expected):
    crew.agent(tools=["http.request"], queueMode=mode)
    crew.script(uses(PAY), *(says(f"Reply {n}") for n in range(1, 5)))
    [pay] = crew.talk(crew.start(asks()))
    for text in ("f1", "s1", "s1", "f2", "s2"):
        assert crew.send("steer" if text[0] == "s" else "follow-up", text, key=text).status_code == 202
    assert [one["text"] for one in crew.transcripts[0]["queued"]] == ["f1", "s1", "f2", "s2"]
    crew.talk(crew.runs.reply(pay, "Paid"))
    assert heard(crew)[1:] == expected
    assert (crew.state["state"]["ask"], crew.transcripts[0]["queued"]) == (f"Reply {len(expected)}", [])
    assert [crew.send("steer", "s1", key=key).status_code for key in ("s1", "new")] == [202, 409]


def test_a_stop_keeps_finished_blocks_and_the_queue_and_only_a_person_starts_it_again(crew):
    crew.agent(tools=["http.request"])
    crew.script(
        cut_short(Text("First."), ToolUse("c", "http.request", "{}")), says("Second."), says("Third.")
    )
    [claim] = crew.start(asks(onFailure={"action": "retry"}))
    crew.send("follow-up", "And then?")
    assert crew.send("stop").status_code == 202
    assert crew.state["error"] == {"kind": "cancelled", "step": "ask", "message": "author stopped the agent."}
    assert crew.turn(claim) == []
    [transcript] = crew.transcripts
    assert [message["text"] for message in transcript["messages"]] == ["Do it.", "First."]
    assert (transcript["status"], len(transcript["queued"]), crew.calls[0]["status"]) == (
        "stopped",
        1,
        "aborted",
    )
    assert len(crew.runs.events(crew.run, "agent-ended")) == 1
    assert crew.state["spend"]["costMinorUnits"] == Decimal("0.25")
    crew.talk(crew.retry())
    assert (heard(crew)[2], crew.state["state"]["ask"]) == (["And then?"], "Third.")


def test_a_stop_does_not_wait_for_a_running_call(crew):
    crew.agent(tools=["http.request"])
    crew.script(uses(PAY))
    crew.talk(crew.start(asks(onFailure={"action": "skip"})))
    crew.send("stop")
    assert (crew.state["status"], crew.calls[0]["status"]) == ("completed", "aborted")


def test_a_message_needs_the_right_person_step_and_shape(crew, api, cast):
    crew.agent()
    each = {
        "name": "each",
        "kind": "map",
        "over": [1, 2],
        "concurrency": 2,
        "steps": [asks()],
        "start": "ask",
    }
    crew.start(each)
    path, body = f"runs/{crew.run}/", {"step": "ask", "mode": "stop"}
    people = (cast.auditor, cast.member, cast.outsider)
    assert [api(one).post(f"{path}messages/", body).status_code for one in people] == [403, 404, 404]
    assert [api(one).get(f"{path}transcripts/").status_code for one in people] == [200, 404, 404]
    first, second = crew.send("steer", "Which?").json()["transcripts"]
    refused = [
        crew.send("steer", " ", transcript=first),
        crew.send("steer", "Hi", transcript=first, model={"connection": "absent", "model": "m"}),
        crew.send("steer", "Hi", step="each"),
    ]
    assert [one.status_code for one in refused] == [422, 422, 409]
    assert [crew.send("steer", "Hi", transcript=second).status_code for _ in range(51)][-2:] == [202, 429]
    assert [len(one["queued"]) for one in crew.transcripts] == [0, 50]


@pytest.mark.parametrize("overflows", [False, True])
def test_a_full_conversation_is_summarised_and_keeps_what_arrived_meanwhile(crew, overflows):
    crew.agent(tools=["data.set"])
    crew.window = 100_000 if overflows else 1_000
    crew.script(uses(("data.set", {"n": 41}), usage=Usage(900, 5)))
    crew.script(
        *[ContextOverflowError("too-large", "Too long.")] * overflows, says("n is 41."), says("Done.")
    )
    [claim] = crew.start(asks())
    [summarising] = crew.turn(crew.turn(claim)[0])
    crew.send("steer", "Add one.")
    crew.talk([summarising])
    record, (summary, steer) = texts(crew.requests[-2])[0], texts(crew.requests[-1])
    assert ('{"n":41}' in record, crew.requests[-2].tools, steer) == (True, (), "Add one.")
    assert summary.endswith("n is 41.\n\nYour task, as it was given:\n\nDo it.")
    sources = [message["source"] for message in crew.transcripts[0]["messages"]]
    assert (sources, crew.state["spend"]["steps"]) == (["task", None, "summary", "steer", None], 3)


def test_a_conversation_that_cannot_be_summarised_stays_whole(crew):
    crew.agent(tools=["data.set"])
    too_long = ContextOverflowError("too-large", "Too long.")
    crew.script(uses(("data.set", {})), too_long, ModelError("provider", "Down."), too_long)
    assert crew.play(asks())["error"]["kind"] == "too-large"
    assert texts(crew.requests[3]) == texts(crew.requests[1])
    assert crew.notices == [
        "The conversation was left at full length, because no summary could be made. Down."
    ]


def test_a_change_within_the_provider_keeps_the_conversation(crew):
    crew.agent(prices={"inputPerMillion": 1, "outputPerMillion": 2})
    crew.script(says("One."), says("Two."), says("Three."))
    claims = crew.start(asks())
    crew.send("follow-up", "Harder.", model={"effort": "high"})
    crew.send("follow-up", "Bigger.", model="large")
    crew.talk(claims)
    used = [(one.model, one.effort, bool(one.prices), len(one.messages)) for one in crew.requests]
    assert used == [("m", None, True, 1), ("m", "high", True, 3), ("large", "high", False, 5)]


@pytest.mark.parametrize("works", [True, False])
def test_another_provider_gets_a_hand_off_summary_or_the_change_is_refused(crew, api, cast, works):
    other = {"name": "other", "kind": "openai", "settings": {}, "secrets": {"apiKey": "sk-0123456789"}}
    assert api(cast.admin).post("connections/", other).status_code == 201
    crew.agent()
    crew.script(
        says("One."), says("So far: one.") if works else ModelError("provider", "Down."), says("Two.")
    )
    claims = crew.start(asks())
    crew.send("steer", "Go on.", model={"connection": "other", "model": "large"})
    crew.talk(claims)
    *before, last = texts(crew.requests[2])
    assert (crew.connections, last) == (["ai", "ai", "other" if works else "ai"], "Go on.")
    assert "So far: one." in before[0] if works else before == ["Do it.", "One."]
    assert ["refused" in notice for notice in crew.notices] == [True] * (not works)
