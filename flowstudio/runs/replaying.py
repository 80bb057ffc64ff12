"""Feeds stored runs to the replay, and makes a test of one. It writes nothing."""

from contextlib import suppress
from typing import NamedTuple

from flowstudio.engine.core.storage import load_head
from flowstudio.engine.simulation.dry_run import DryRun, Scripted, TooLongError
from flowstudio.engine.simulation.recording import outcomes_of
from flowstudio.engine.simulation.replay import TOO_LONG, Finding, replay
from flowstudio.engine.simulation.rerun import PastRun
from flowstudio.flows import pinning
from flowstudio.flows.limits import MAX_DRY_RUN_EVENTS
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow
from flowstudio.language.values import JsonObject, same
from flowstudio.runs.history import events_of
from flowstudio.runs.lookup import inside_runs
from flowstudio.runs.models import Run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_REPLAY_EVENTS = 1_000_000  # for one request


class Replayed(NamedTuple):
    run: Run
    finding: Finding


def replay_runs(flow: Flow, number: int, limit: int, person: User) -> list[Replayed]:
    """Newest first. A retry is left out: its history starts in the middle of the run that it continues."""
    version = pinning.pin_version(flow, version_id_of(flow, number)).checked
    ended = inside_runs(person).filter(flow=flow, finished_at__isnull=False, retry_of=None, erased_at=None)
    replayed, events_left = [], MAX_REPLAY_EVENTS
    for run in ended.order_by("-started_at", "-id")[:limit]:
        allowed = min(events_left, MAX_DRY_RUN_EVENTS)
        finding = (
            replay(_past(run), version, allowed) if run.seq <= allowed else Finding("undetermined", TOO_LONG)
        )
        events_left -= finding.event_count
        replayed.append(Replayed(run, finding))
    return replayed


def scenario_of(run: Run) -> JsonObject:
    if run.erased_at:
        raise Problem(409, "This run's data has been erased, so it cannot be kept as a test.")
    if run.retry_of:
        detail = "This run continues another from where it failed. Keep the first run as a test instead."
        raise Problem(409, detail, run_id=str(run.retry_of))
    if run.seq > MAX_DRY_RUN_EVENTS:
        raise Problem(422, f"A test holds at most {MAX_DRY_RUN_EVENTS:,} events, and this run has more.")
    past = _past(run)
    given, end, outcomes = past.events[0]["input"], past.events[-1], outcomes_of(past.flow, past.events)
    tested = _dry_run_result(past, outcomes)
    expect: JsonObject = {"status": "waiting"}  # where a run that was cancelled, or is under way, leaves off
    if run.status == "failed":
        expect = {"status": "failed", "errorKind": end["error"]["kind"]}
    elif run.is_sent_back:
        expect = {"status": tested["status"]}  # a dry run may have to wait at a card beside that one
    elif run.status == "completed":
        expect = {"status": "completed", "outcome": end["outcome"]}
        if same(tested.get("output"), end["output"]):
            expect["output"] = end["output"]
    # These are taken from the dry run, because a test only pretends the run's id, its times and its starter.
    expect |= {key: tested.get(key) for key in ("message", "effects", "cards")}
    return {"input": given, "outcomes": outcomes, "expect": expect}


def _dry_run_result(past: PastRun, outcomes: JsonObject) -> JsonObject:
    script = {step: list(map(Scripted.model_validate, results)) for step, results in outcomes.items()}
    dry_run = DryRun(past.flow, past.events[0]["input"], script, zone=past.zone, holidays=past.holidays)
    with suppress(TooLongError):
        dry_run.play(MAX_DRY_RUN_EVENTS)
    return dry_run.result()


def _past(run: Run) -> PastRun:
    events = []
    for event in events_of(run):
        events.append(event)
        if event["type"] == "run-ended":
            break
    head = load_head(run.head)
    facts = head.facts | {"number": run.number}  # the head of a run that 0.1.0 started has none
    return PastRun(pinning.load(run.version_id, run.pins), events, facts, head.zone, head.holidays)
