"""Every shared scenario again, through the database, with scripted replies and a test clock."""

from collections import deque

import pytest

from flowstudio.engine import simulate
from flowstudio.engine.core.outcomes import Elapsed, Failed, Succeeded
from flowstudio.engine.simulation.dry_run import effects_of
from flowstudio.flows import actions, pinning
from flowstudio.language.checker import admit
from flowstudio.language.values import same
from flowstudio.runs import driving
from flowstudio.runs.models import OpenEffect, Run
from flowstudio.runs.verification import verify_runs
from flowstudio.tools.registry import signatures
from tests.engine.test_cases import SCENARIOS


@pytest.fixture
def unjudged(monkeypatch, cast):
    """Scenarios script tools that do not exist, which publishing would refuse."""

    def checked(version_id, reached, tools):
        return admit(pinning.stored(version_id).definition, pinning._catalog(reached, tools))

    def publish(definition):
        flow = actions.create_flow(cast.author, {"strict": False} | definition, actor=cast.author)
        type(flow).objects.filter(id=flow.id).update(published=flow.newest_id)

    monkeypatch.setattr(pinning, "_checked", checked)
    return publish


def play(runs, run_id, outcomes):
    script = {step: deque(results) for step, results in outcomes.items()}
    while Run.objects.get(id=run_id).finished_at is None:
        rows = list(OpenEffect.objects.filter(run_id=run_id).order_by("id"))
        row = next(row for row in rows if '"purpose":"limit"' not in row.text)
        if row.kind == "timer":
            runs.now = min(one.due_at for one in rows)
            driving.drive(run_id, room=0)
            continue
        effect = driving.load_effect(row.text)
        if not script.get(effect.step):
            return
        result = script[effect.step].popleft()
        cost = result.get("costMinorUnits", 0)
        if result.get("timeout"):
            runs.now = effect.due_at or runs.now
            driving.drive(run_id, [Elapsed(effect.id)] if row.is_call else [], room=0)
        elif "error" in result:
            failed = Failed(effect.id, result.get("kind", "step-failed"), result["error"], cost)
            driving.drive(run_id, [failed], room=0)
        elif row.kind == "checkpoint" and not cost:
            card = next(card for card in runs.cards() if card["step"] == effect.step)
            assert runs.answer(card, result["value"]).status_code == 200
        elif row.kind == "signal" and not cost:
            sent = runs.author.post(f"runs/{run_id}/signals/{effect.name}/", result["value"])
            assert sent.status_code == 202
        else:
            driving.drive(run_id, [Succeeded(effect.id, result["value"], cost)], room=0)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["name"])
def test_a_live_run_ends_as_its_dry_run_does(scenario, runs, unjudged):
    dry, flow = simulate(scenario, signatures()).result, scenario["flow"]
    for definition in {**scenario.get("flows", {}), flow["id"]: flow}.values():
        unjudged(definition)
    runs.now = 0
    started = runs.author.post(f"flows/{flow['id']}/runs/", {"input": scenario["input"]})
    if dry["status"] == "invalid":
        assert started.status_code == 422
        return
    row = Run.objects.get(id=started.json()["id"])
    play(runs, row.id, scenario["outcomes"])

    assert verify_runs(row.workspace) == 1
    run = runs.get(row.id)
    live = run | {
        "status": "waiting" if run["status"] == "running" else run["status"],
        "errorKind": run["error"] and run["error"]["kind"],
        "effects": effects_of(pinning.load(row.version_id, row.pins), runs.events(row.id)),
    }
    keys = ["status", "outcome", "output", "errorKind", "state", "spend", "effects"]
    if any(step["kind"] == "parallel" and step.get("failFast") for step in flow["steps"]):
        keys = keys[:4]  # live, the branches that get stopped had already started
    assert [key for key in keys if not same(live[key], dry.get(key))] == []
