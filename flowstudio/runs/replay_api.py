from uuid import UUID

from pydantic import Field

from flowstudio.engine.core.events import Status
from flowstudio.engine.core.storage import load_head
from flowstudio.engine.simulation.replay import Verdict, summarise
from flowstudio.flows.lookup import find_flow
from flowstudio.language.values import JsonObject
from flowstudio.runs.lookup import find_run
from flowstudio.runs.replaying import Replayed, replay_runs, scenario_of
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User

DEFAULT_RUNS = 200
MAX_RUNS = 10_000


class ReplayChoice(Body):
    version: int
    limit: int | None = Field(default=None, ge=1, le=MAX_RUNS)


class RunEnding(Reply):
    status: Status
    outcome: str | None


class ReplayedRun(Reply):
    id: UUID
    title: str
    verdict: Verdict
    reason: str
    skipped: list[str]
    added: list[str]
    before: RunEnding
    after: RunEnding | None  # null where the end cannot be told


class ReplayReport(Reply):
    same: int
    different: int
    undetermined: int
    runs: list[ReplayedRun]
    summary: list[str]


class RunScenario(Reply):
    input: JsonObject
    outcomes: JsonObject
    expect: JsonObject
    kept_from: UUID


@endpoint("POST", "flows/<str:id>/replay/")
def replay_flow(actor: User, id: str, body: ReplayChoice) -> ReplayReport:
    """What the newest ended runs would have done in this version. It touches nothing."""
    flow = find_flow(actor, id, Permission.READ_RUNS)
    replayed = replay_runs(flow, body.version, body.limit or DEFAULT_RUNS, actor)
    verdicts = [run.finding.verdict for run in replayed]
    return ReplayReport(
        same=verdicts.count("same"),
        different=verdicts.count("different"),
        undetermined=verdicts.count("undetermined"),
        runs=list(map(_shown, replayed)),
        summary=summarise([run.finding for run in replayed]),
    )


@endpoint("GET", "runs/<uuid:id>/scenario/")
def get_scenario(actor: User, id: UUID) -> RunScenario:
    """The run as a test: add a `name`, and post it to its flow's tests."""
    return RunScenario(**scenario_of(find_run(actor, id, Permission.READ_RUNS)), kept_from=id)


def _shown(replayed: Replayed) -> ReplayedRun:
    run, finding = replayed
    head = load_head(run.head)
    return ReplayedRun(
        id=run.id,
        title=run.title,
        verdict=finding.verdict,
        reason=finding.sentence,
        skipped=finding.skipped,
        added=finding.added,
        before=RunEnding(status=head.status, outcome=head.ending.outcome if head.ending else None),
        after=RunEnding.model_validate(finding.after) if finding.after else None,
    )
