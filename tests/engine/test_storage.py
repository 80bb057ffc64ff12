import pytest

from flowstudio.engine import load_head, load_part, start
from flowstudio.engine.core.execution import EXECUTION_FORMAT, AgentFrame, StepFrame, TeamFrame, ToolUseFrame
from flowstudio.language import codec
from tests.support.definitions import ask, flow, report

INNER = {"part": "frame", "id": 2, "status": "stopped", "step": "ask", "parent": 1, "home": 0}


def head_in_format(number, **more):
    head = start(report(flow(ask("ask"))).flow, {}, 0, facts={"id": "run"}).head
    return codec.dumps(codec.loads(codec.dumps(head)) | {"format": number, **more})


@pytest.mark.parametrize("number", [0, EXECUTION_FORMAT + 1])
def test_a_head_in_an_unknown_format_is_refused_for_that_whatever_its_shape(number):
    with pytest.raises(ValueError, match=f"stored in format {number}"):
        load_head(head_in_format(number, meter="of another shape"))


def test_an_older_head_is_written_back_in_todays_format():
    assert load_head(head_in_format(1)).format == EXECUTION_FORMAT


def test_the_frames_of_format_1_become_their_kinds():
    talk = {"task": "Pay.", "agentId": "clerk", "conversation": "2", "halted": True, "paid": True}
    use = {"type": "tool-use", "id": "c1", "name": "pay", "arguments": "{}"}
    stored = [
        {"part": "frame", "id": 1, "kind": "item", "status": "waiting", "step": "ask"},
        INNER | {"kind": "team", "talk": {"task": "Pay.", "attachments": ["f"]}, "meter": {"startedAt": 5}},
        INNER | {"kind": "agent", "talk": talk},
        INNER | {"kind": "call", "use": use, "approved": True},
    ]
    item, team, agent, call = frames = [load_part(codec.dumps(part)) for part in stored]
    assert [type(frame) for frame in frames] == [StepFrame, TeamFrame, AgentFrame, ToolUseFrame]
    assert (item.kind, team.task, team.attachments, team.meter.started_at) == ("item", "Pay.", ["f"], 5)
    assert (agent.state.agent_id, agent.state.step_counted, agent.halted) == ("clerk", True, True)
    assert (call.use.name, call.approved) == ("pay", True)
    assert [load_part(codec.dumps(frame)) for frame in frames] == frames


def test_a_part_that_no_format_had_is_refused():
    with pytest.raises(ValueError, match="kind"):
        load_part(codec.dumps(INNER | {"kind": "robot"}))
