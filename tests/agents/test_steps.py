from decimal import Decimal

import pytest

from flowstudio.agents.models import AgentSpend
from flowstudio.agents.providers.requests import ModelError, Usage
from flowstudio.engine.agents.messages import Attachment
from flowstudio.engine.core import state
from flowstudio.files.models import File
from flowstudio.runs.models import RunPart
from tests.support.crew import CENT, asks, says, texts, uses
from tests.support.flows import flow

TOTAL = [{"name": "total", "type": "number"}]
PNG, PDF = b"\x89PNG\r\n\x1a\n....", b"%PDF-1.7"


def test_an_agent_is_given_both_instructions_and_what_the_step_reads(crew):
    crew.agent(effort="low")
    crew.script(says("Done."))
    run = crew.play(
        asks(instructions="For {{$.who}}.", reads=["$.order"]), given={"who": "Zoë", "order": [1]}
    )
    [request] = crew.requests
    assert (request.instructions, request.effort) == ("Help.\n\nFor Zoë.", "low")
    assert texts(request) == ["Do it.\n\n## $.order\n\n[1]"]
    assert (run["state"]["ask"], run["spend"]) == ("Done.", {"steps": 1, "costMinorUnits": Decimal("0.25")})
    assert [*AgentSpend.objects.values_list("agent", "cost_millionths")] == [("clerk", 250_000)]
    assert [*RunPart.objects.values_list("key", flat=True)] == ["scope:0"]
    assert [message["role"] for message in crew.transcripts[0]["messages"]] == ["user", "assistant"]


def test_a_reply_that_does_not_fit_is_sent_back_once_with_the_reason(crew):
    crew.agent()
    crew.script(says({"total": "lots"}), says({"total": "1,200.50", "extra": 1}), says("No."), says("{"))
    run = crew.play(asks(output=TOTAL, next="again"), asks("again", output=TOTAL))
    assert crew.requests[0].output_schema["properties"] == {"total": {"type": "number"}}
    assert "“lots”" in texts(crew.requests[1])[-1]
    assert run["state"] == {"ask": {"total": Decimal("1200.50")}}
    assert (run["error"]["kind"], run["spend"]) == ("schema", {"steps": 4, "costMinorUnits": 1})


def test_a_failed_call_is_charged_and_a_retry_goes_on_with_the_conversation(crew):
    crew.agent(tools=["data.set"])
    crew.script(uses(("data.set", {"n": 1})), ModelError("provider", "It was cut off.", CENT), says("Done."))
    run = crew.play(asks(onFailure={"action": "retry"}))
    assert texts(crew.requests[2]) == ["Do it.", "", '{"n":1}']
    assert (run["status"], run["spend"]) == ("completed", {"steps": 3, "costMinorUnits": Decimal("0.75")})
    ends = crew.runs.events(crew.run, "step-failed", "step-completed")
    assert [event["costMinorUnits"] for event in ends] == [Decimal("0.5"), Decimal("0.25")]


@pytest.mark.parametrize(
    ("turns", "budget", "kind", "calls"),
    [
        (3, {"maxSteps": 9}, "unconverged", 3),
        (9, {"maxSteps": 2}, "budget-steps", 2),
        (9, {"maxSteps": 9, "maxCostMinorUnits": 1}, "budget-cost", 4),
    ],
)
def test_an_agent_that_never_stops_is_stopped(crew, turns, budget, kind, calls):
    crew.agent(model="gpt-4o", tools=["data.set"], maxTurns=turns)
    crew.answer = lambda _: uses(("data.set", {}))
    run = crew.play(asks(), budget=budget)
    assert (run["error"]["kind"], len(crew.requests), run["spend"]["steps"]) == (kind, calls, calls)
    crew.answer = lambda _: says("Done.")
    crew.talk(crew.retry())
    assert (crew.state["status"], len(crew.requests[-1].messages)) == ("completed", 1 + 2 * calls)
    assert [(one["status"], one["modelCalls"]) for one in crew.transcripts] == [("completed", calls + 1)]


def test_an_unknown_price_is_noticed_once(crew):
    crew.agent(tools=["data.set"])
    free = Usage(10, 5, price_known=False)
    crew.script(uses(("data.set", {}), usage=free), says("Done.", free))
    assert crew.play(asks())["spend"]["costMinorUnits"] == 0
    assert ["“m” is not known" in notice for notice in crew.notices] == [True]


def test_the_agent_that_a_value_names_must_be_among_those_listed(crew):
    crew.agent("one", model="first")
    crew.agent("two", model="second")
    crew.script(says("three"))
    chosen = {"agent": None, "among": ["one", "two"]}
    steps = asks(agentFrom="$.who", next="again", **chosen), asks("again", agentFrom="$.ask", **chosen)
    run = crew.play(*steps, given={"who": "two"})
    assert ([one.model for one in crew.requests], run["error"]["kind"]) == (["second"], "unavailable")
    assert run["pins"] == {"flows": {}, "agents": {"one": 1, "two": 1}}


def test_a_writer_remembers_and_is_shown_the_remarks_until_the_reviewer_closes_them(crew):
    crew.agent("writer")
    crew.agent("critic")
    verdicts = {"approved": True, "remarks": ["Too long."]}, {"approved": True, "remarks": []}
    crew.script(says("One."), says(verdicts[0]), says("Two."), says("Fine!"), says(verdicts[1]))
    body = [asks("text", "writer", memory="rounds", next="check"), asks("check", "critic", verdict="rounds")]
    until = {"path": "$.check.approved", "operator": "equals", "value": True}
    loop = {"name": "rounds", "kind": "loop", "steps": body, "start": "text", "until": until, "max": 3}
    run = crew.play(loop | {"ledger": True})
    assert texts(crew.requests[2]) == ["Do it.", "One.", "Do it.\n\n## Open review remarks\n\n- Too long."]
    assert texts(crew.requests[3]) == ["Do it.\n\n## Open review remarks\n\n- Too long. (raised by you)"]
    assert run["state"] == {"text": "Two.", "check": verdicts[1]}


@pytest.mark.parametrize(
    ("second", "ending"), [({"answer": True}, "b"), ("No, it is not.", "c"), ("Not sure", "schema")]
)
def test_a_branch_asks_its_agent_each_question_in_turn(crew, second, ending):
    crew.agent()
    crew.script(says({"answer": False}), says(second))
    cases = [{"when": f"Is it {name}?", "next": name} for name in "ab"]
    branch = {"name": "ask", "kind": "branch", "agentId": "clerk", "cases": cases, "otherwise": "c"}
    run = crew.play(branch, *({"name": name, "kind": "done", "outcome": name} for name in "abc"))
    assert (run["outcome"] or run["error"]["kind"], run["spend"]["steps"]) == (ending, 2)
    spend = crew.author.get(f"runs/{crew.run}/transcripts/").json()["spend"]
    assert spend == [{"step": "ask", "member": None, "modelCalls": 2, "costMinorUnits": Decimal("0.5")}]


def test_every_file_that_is_left_out_is_named_with_its_reason(crew, api, cast):
    crew.agent(accepts=["image"])
    contents = {"a.svg": b"<svg/>", "b.pdf": PDF, "big.png": PNG + bytes(4 * 2**20)}
    contents |= {f"{n}.jpg": PNG for n in range(5)}
    ids = [crew.author.upload(name, data, "image/png").json()["id"] for name, data in contents.items()]
    File.objects.update(size=1)
    others = [api(cast.admin).upload("secret.png", PNG).json()["id"], "gone"]
    fields = [{"name": "files", "type": "list", "items": {"type": "file"}}]
    crew.script(says({"files": others}), says("Seen."))
    steps = asks("guess", output=fields, next="ask"), asks(attachments=["$.files", "$.guess.files"])
    crew.play(*steps, input=fields, given={"files": ids})

    request, task = crew.requests[1], crew.transcripts[1]["messages"][0]
    sent = [block for block in request.messages[0].blocks if isinstance(block, Attachment)]
    assert [(one.name, one.media_type) for one in sent] == [(f"{n}.jpg", "image/png") for n in range(4)]
    assert request.files == dict.fromkeys(ids[3:7], PNG)
    reasons = [
        "unsupported-media-type",
        "modality-not-accepted",
        "too-large",
        "too-many",
        *["unreadable"] * 2,
    ]
    names = ["a.svg", "b.pdf", "big.png", "4.jpg", *others]
    assert [(one["name"], one["reason"]) for one in task["leftOut"]] == list(zip(names, reasons, strict=True))
    assert all(f"{one['name']} ({one['reason']})" in texts(request)[0] for one in task["leftOut"])
    assert "4,194,316" in task["leftOut"][2]["message"]
    assert task["leftOut"][-1]["message"] == task["leftOut"][-2]["message"]


def test_a_run_with_many_turns_replays_and_is_kept_as_one_scripted_call(crew):
    crew.agent(tools=["data.set"])
    crew.script(uses(("data.set", {})), says("Done."))
    crew.play(asks())
    outcomes = crew.author.get(f"runs/{crew.run}/scenario/").json()["outcomes"]
    assert outcomes == {"ask": [{"value": "Done.", "costMinorUnits": Decimal("0.5")}]}
    assert crew.author.post("flows/job/replay/", {"version": 1}).json()["same"] == 1


@pytest.mark.parametrize("step", [asks(), {"name": "ask", "kind": "subflow", "flowId": "inner"}])
def test_a_result_with_no_room_in_the_state_fails_each_attempt_without_asking_again(crew, monkeypatch, step):
    crew.agent()
    crew.runs.publish(
        flow("inner", asks(assignTo=None, next="end"), {"name": "end", "kind": "done", "output": "x" * 99})
    )
    monkeypatch.setattr(state, "MAX_STATE_SIZE", 50)
    crew.script(says("x" * 99))
    run = crew.play(step | {"assignTo": "text", "onFailure": {"action": "retry"}})
    assert (run["error"]["kind"], len(crew.runs.events(crew.run, "step-failed"))) == ("too-large", 3)
