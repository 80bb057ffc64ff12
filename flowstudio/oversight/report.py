"""All that an auditor asks about one run, for a page that is made to be printed."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from flowstudio.audit.search import records_of_run
from flowstudio.audit.shapes import AuditEntry, entry_of
from flowstudio.checkpoints.models import Checkpoint, with_details
from flowstudio.checkpoints.views import CardView, show_card
from flowstudio.flows import pinning
from flowstudio.flows.api.versions import VersionPublication, summary_of
from flowstudio.flows.catalog import stored
from flowstudio.language import codec
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.outline import Node
from flowstudio.language.phrases import Phrases
from flowstudio.language.steps import ToolStep
from flowstudio.language.values import JsonObject
from flowstudio.oversight.reported_calls import Calls, ReportedCall
from flowstudio.runs.history import events_of
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunDetail, RunEvent
from flowstudio.runs.views import show_run
from flowstudio.web.bodies import ExactNumber, Reply
from flowstudio.workspaces.models import User

_DATA = ("input", "result", "output", "values", "payload")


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


class RunReport(Reply):
    run: RunDetail
    version: ReportedVersion
    input: JsonObject | None
    files: list[UUID]
    cards: list[ReportedCard]
    unanswered: list[UnansweredQuestion]
    calls: list[ReportedCall]
    calls_left_out: int
    steps: list[ReportedStep]
    records: list[AuditEntry]
    hash: str  # of its newest events, which covers all before them


def report_on(person: User, run_id: UUID) -> RunReport:
    run, detail = show_run(person, run_id)
    version, steps = stored(run.version_id), _Steps(run)
    given, card_events = None, defaultdict[str, list[RunEvent]](list)
    for event in events_of(run, load=_with_data_unread):
        steps.count(event)
        if event["type"] == "run-started":
            given = event["input"]
        elif "checkpointId" in event:
            card_events[event["checkpointId"]].append(RunEvent.model_validate(event))
    cards = with_details(Checkpoint.objects.filter(run=run)).order_by("created_at", "number", "id")
    return RunReport(
        run=detail,
        version=ReportedVersion(
            author=version.version.author,
            created_at=version.version.created_at,
            note=version.version.note,
            publications=summary_of(version.version, run.flow).publications,
            hash=version.version.hash,
            input=version.definition.get("input"),
        ),
        input=given,
        files=list(run.files.values_list("file_id", flat=True)),
        cards=[ReportedCard(card=show_card(None, one), events=card_events[str(one.id)]) for one in cards],
        unanswered=steps.unanswered,
        calls=steps.calls.listed,
        calls_left_out=steps.calls.left_out,
        steps=list(steps.in_order()),
        records=[entry_of(row, detail.flow_name) for row in records_of_run(run.workspace_id, str(run.id))],
        hash=run.commits.values_list("hash", flat=True).get(last_seq=run.seq),
    )


def _with_data_unread(text: str) -> list[JsonObject]:
    """The report shows few steps' data, and reading them can take 20 times their room."""
    events: list[JsonObject] = []
    for event in codec.loads_unread(text):
        unread = () if codec.loads(bytes(event["type"])) == "run-started" else _DATA
        events.append({key: raw if key in unread else codec.loads(bytes(raw)) for key, raw in event.items()})
    return events


class _Steps:
    """How often each step ran and what it cost, in the order in which they first ended."""

    def __init__(self, run: Run) -> None:
        self._top = pinning.load(run.version_id, run.pins)
        self._called: dict[int | None, str | None] = {}  # the flow that each frame belongs to
        self._lines: dict[tuple[str | None, str], ReportedStep] = {}
        self._steps: dict[CheckedFlow, dict[str, Node]] = {}
        self.unanswered: list[UnansweredQuestion] = []
        self.calls = Calls(self._top)

    def count(self, event: JsonObject) -> None:
        kind = event["type"]
        self._follow_calls(event)
        if kind == "frame-started":
            self._called[event["frame"]] = event.get("flowId") or self._called.get(event["parent"])
        elif kind in ("step-completed", "step-failed", "step-skipped") or event.get("costMinorUnits"):
            flow_id = self._called.get(event.get("frame"))
            if kind == "step-completed" and self._is_exits(flow_id, event["step"]):
                return
            line = self._line(flow_id, event["step"])
            line.done += kind == "step-completed"
            line.failed += kind == "step-failed"
            line.skipped += kind == "step-skipped"
            line.cost_minor_units += event.get("costMinorUnits") or 0
            error = event.get("error") or {}
            # A loop around the question fails with the same error, and is not listed again.
            if kind == "step-failed" and (error.get("kind"), error.get("step")) == ("nobody", event["step"]):
                self.unanswered.append(
                    UnansweredQuestion(label=line.label, at=event["at"], reason=error["message"])
                )

    def _follow_calls(self, event: JsonObject) -> None:
        flow_id, name = self._called.get(event.get("frame")), event.get("step") or ""
        if event.get("transcript") is not None:
            self.calls.hear_agent(event, self._label(flow_id, name))
        elif isinstance(step := self._flow(flow_id).steps.get(name), ToolStep):
            self.calls.hear_step(event, step, self._label(flow_id, name))

    def in_order(self) -> Iterable[ReportedStep]:
        return self._lines.values()

    def _line(self, flow_id: str | None, name: str) -> ReportedStep:
        if (flow_id, name) not in self._lines:
            self._lines[flow_id, name] = ReportedStep(label=self._label(flow_id, name))
        return self._lines[flow_id, name]

    def _flow(self, flow_id: str | None) -> CheckedFlow:
        return self._top.called.get(flow_id or "", self._top)

    def _node(self, flow: CheckedFlow, name: str) -> Node | None:
        if flow not in self._steps:
            self._steps[flow] = Phrases(flow.definition.model_dump(by_alias=True)).steps
        return self._steps[flow].get(name)

    def _is_exits(self, flow_id: str | None, name: str) -> bool:
        """The diagram draws them as part of their question."""
        node = self._node(self._flow(flow_id), name)
        return node is not None and node.label == node.shown_as

    def _label(self, flow_id: str | None, name: str) -> str:
        flow = self._flow(flow_id)
        label = node.label if (node := self._node(flow, name)) else name
        return label if flow is self._top else f"{flow.definition.name}: {label}"
