import asyncio

import pytest

from flowstudio.runs.worker.performing import perform
from tests.support.flows import flow

EVENING, DEADLINE = "2026-06-05T01:00:00Z", "2026-06-05"  # 4 June, 18:00 in Los Angeles
BEFORE = {"operator": "less-than", "value": DEADLINE}


@pytest.fixture(autouse=True)
def los_angeles(cast):
    cast.workspace.timezone = "America/Los_Angeles"
    cast.workspace.save()


@pytest.mark.parametrize(
    ("tool", "given", "result"),
    [
        ("decision.table", {"rules": [{"when": [{"subject": EVENING, **BEFORE}], "result": "ok"}]}, "ok"),
        ("list.filter", {"list": [EVENING], "where": [BEFORE]}, [EVENING]),
        ("list.sort", {"list": [DEADLINE, EVENING]}, [EVENING, DEADLINE]),
        ("date.between", {"from": EVENING, "to": DEADLINE}, 1),
        ("date.between", {"from": EVENING, "to": DEADLINE, "timeZone": "UTC"}, 0),
        ("date.write", {"date": EVENING}, "4 June 2026 18:00"),
        ("date.add", {"date": EVENING, "amount": 1, "unit": "working-days"}, "2026-06-05T18:00:00-07:00"),
    ],
)
def test_a_tool_uses_the_workspaces_zone_live_in_a_test_and_in_a_replay(runs, tool, given, result):
    step = {"name": "work", "kind": "tool", "tool": tool, "input": given, "assignTo": "got", "next": "end"}
    definition = flow("dates", step, {"name": "end", "kind": "done", "output": "{{$.got}}"})

    assert runs.get(runs.start(definition))["output"] == result
    assert runs.author.post("simulate/", {"definition": definition}).json()["result"]["output"] == result
    assert runs.author.post("flows/dates/replay/", {"version": 1}).json()["runs"][0]["verdict"] == "same"


def test_the_clock_is_read_in_the_workspaces_zone(runs):
    runs.start(flow("today", {"name": "now", "kind": "tool", "tool": "date.now", "input": {}}))
    [claim] = runs.work()
    assert asyncio.run(perform(claim)).value["now"].endswith(("-07:00", "-08:00"))
