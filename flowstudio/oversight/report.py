"""All that an auditor asks about a request and all its runs, for a page that is made to be printed."""

from collections import defaultdict
from datetime import datetime
from uuid import UUID

from flowstudio.audit.search import records_of_run
from flowstudio.audit.shapes import AuditEntry, entry_of
from flowstudio.audit.wording import option_in_words
from flowstudio.checkpoints.models import Checkpoint, with_runs
from flowstudio.checkpoints.views import CardView, show_cards
from flowstudio.flows.api.versions import VersionPublication, summary_of
from flowstudio.flows.catalog import stored
from flowstudio.flows.start_form import start_form_of
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.outline import Node
from flowstudio.language.phrases import Phrases
from flowstudio.language.values import JsonObject
from flowstudio.oversight.reported_calls import ReportCallLog, ReportedCall
from flowstudio.runs.call_log import gap_in_history
from flowstudio.runs.linked import LinkedEvent, linked_events, linked_runs, submission_of
from flowstudio.runs.lookup import visibility_of
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.shapes import RunDetail, RunEvent, RunSummary
from flowstudio.runs.views import show_if_visible, summaries
from flowstudio.web.bodies import ExactNumber, Reply
from flowstudio.workspaces.models import User


class ReportedVersion(Reply):
    author: str | None
    created_at: datetime
    note: str
    publications: list[VersionPublication]  # oldest first
    hash: str
    input: list[JsonObject] | None  # its declared fields


class ReportedCard(Reply):
    card: CardView
    events: list[RunEvent]


class UnansweredQuestion(Reply):
    """One that nobody could be asked has no card."""

    label: str
    at: str
    reason: str


class ReportedStep(Reply):
    label: str
    done: int = 0
    failed: int = 0
    skipped: int = 0
    cost_minor_units: ExactNumber = 0


class LinkedRun(Reply):
    run: RunSummary
    by: str | None  # who started it, or continued the one before
    hash: str


class RunReport(Reply):
    """The cards, calls, steps and records are those of all the linked runs."""

    run: RunDetail
    linked_runs: list[LinkedRun]  # oldest first, this one included
    version: ReportedVersion
    input: JsonObject | None
    first_input: JsonObject | None  # what was sent; a retry's `input` is the state so far
    files: list[UUID]
    cards: list[ReportedCard]
    unanswered: list[UnansweredQuestion]
    calls: list[ReportedCall]
    calls_left_out: int
    calls_gap: str | None  # why the runs may have made other calls too
    steps: list[ReportedStep]
    records: list[AuditEntry]
    hash: str  # of its newest events, which covers all before them


def report_on(person: User, run_id: UUID) -> RunReport:
    run, detail = show_if_visible(visibility_of(person), run_id)
    runs, version = linked_runs(run), stored(run.version_id)
    steps = _Steps()
    call_log = ReportCallLog()
    card_events = defaultdict[str, list[RunEvent]](list)
    starts: dict[UUID, LinkedEvent] = {}
    for linked in linked_events(runs):
        steps.add(linked)
        call_log.add(linked)
        if linked.event["type"] == "run-started":
            starts[linked.run.id] = linked
        elif card_id := linked.event.get("checkpointId"):
            card_events[card_id].append(RunEvent.model_validate(linked.event))

    def input_of(attempt: Run) -> JsonObject | None:
        return starts[attempt.id].data("input") if attempt.id in starts else None  # not if it is erased

    calls = call_log.finish(runs[-1])
    reported_calls = call_log.report(calls)
    cards = with_runs(Checkpoint.objects.filter(run__in=runs)).order_by("created_at", "number", "id")
    records = (row for attempt in runs for row in records_of_run(run.workspace_id, str(attempt.id)))
    return RunReport(
        run=detail,
        linked_runs=[
            LinkedRun(
                run=summary,
                by=starts[attempt.id].event["by"] if attempt.id in starts else None,
                hash=_newest_hash(attempt),
            )
            for attempt, summary in zip(runs, summaries(person, runs), strict=True)
        ],
        version=ReportedVersion.of(
            version.version,
            publications=summary_of(version.version, run.flow).publications,
            input=start_form_of(run.version_id),
        ),
        input=input_of(run),
        first_input=input_of(submission_of(run)[0]),
        files=list(RunFile.objects.filter(run__in=runs).values_list("file_id", flat=True).distinct()),
        cards=[ReportedCard(card=card, events=card_events[str(card.id)]) for card in show_cards(None, cards)],
        unanswered=steps.unanswered,
        calls=reported_calls,
        calls_left_out=len(calls) - len(reported_calls),
        calls_gap=gap_in_history(calls, runs[-1]),
        steps=list(steps.lines.values()),
        records=[entry_of(row, detail.flow_name) for row in sorted(records, key=lambda row: row.seq)],
        hash=_newest_hash(run),
    )


def _newest_hash(run: Run) -> str:
    return run.commits.values_list("hash", flat=True).get(last_seq=run.seq)


class _Steps:
    """How often each step ran and what it cost, in the order in which they first ended."""

    def __init__(self) -> None:
        self._nodes: dict[CheckedFlow, dict[str, Node]] = {}
        self.lines: dict[tuple[str, str], ReportedStep] = {}
        self.unanswered: list[UnansweredQuestion] = []

    def add(self, linked: LinkedEvent) -> None:
        event = linked.event
        kind = event["type"]
        if kind not in ("step-completed", "step-failed", "step-skipped") and not event.get("costMinorUnits"):
            return
        node = self._node(linked.flow, event["step"])
        if kind == "step-completed" and node.question is not None and not node.raw.get("label"):
            return  # The unlabelled exits of a question are part of it, and no step of their own.
        label = node.label if linked.flow is linked.top else f"{linked.flow.definition.name}: {node.label}"
        line = self.lines.setdefault((linked.flow.definition.id, node.name), ReportedStep(label=label))
        line.done += kind == "step-completed"
        line.failed += kind == "step-failed"
        line.skipped += kind == "step-skipped"
        line.cost_minor_units += event.get("costMinorUnits") or 0
        if reason := _why_unanswered(linked):
            self.unanswered.append(UnansweredQuestion(label=label, at=event["at"], reason=reason))

    def _node(self, flow: CheckedFlow, name: str) -> Node:
        if flow not in self._nodes:
            self._nodes[flow] = Phrases(flow.definition.model_dump(by_alias=True)).steps
        return self._nodes[flow][name]


def _why_unanswered(linked: LinkedEvent) -> str | None:
    event, error = linked.event, linked.event.get("error") or {}
    if event.get("byDefault"):
        answer = option_in_words(linked.data("result"))
        return f"Nobody answered in time. The flow went on with its default answer, “{answer}”."
    # A loop around the question fails with the same error, and is not listed again.
    is_own = event["type"] == "step-failed" and (error["kind"], error["step"]) == ("nobody", event["step"])
    return error["message"] if is_own else None
