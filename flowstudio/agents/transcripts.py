"""What agents said and did in a run, and what it cost, read from the run's events."""

from collections.abc import Iterator
from typing import Literal

from flowstudio.language import codec
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunError
from flowstudio.web.bodies import ExactNumber, Reply

_STATUS = {"completed": "completed", "failed": "failed", "cancelled": "stopped"}


class AttachedFile(Reply):
    id: str
    name: str
    media_type: str


class LeftOutFile(Reply):
    name: str
    reason: Literal["unsupported-media-type", "modality-not-accepted", "too-large", "too-many", "unreadable"]
    message: str


class AgentToolCall(Reply):
    id: str
    tool: str
    input: Json  # the model's own text, where that is no JSON
    status: Literal["waiting", "approval", "running", "done", "failed", "refused", "interrupted", "aborted"]
    result: str | None


class AgentMessage(Reply):
    at: str
    role: Literal["user", "assistant"]
    source: Literal["task", "steer", "follow-up", "correction", "summary", "hand-off"] | None
    text: str
    by: str | None
    files: list[AttachedFile]
    left_out: list[LeftOutFile]
    calls: list[AgentToolCall]


class QueuedMessage(Reply):
    id: str
    mode: Literal["steer", "follow-up"]
    text: str
    by: str
    model: JsonObject | None


class Transcript(Reply):
    """One agent's work in one visit of a step."""

    id: int
    step: str
    frame: int
    agent_id: str
    agent_name: str
    agent_version: int | None
    member: str | None
    delegated_by: int | None
    instructions: str | None
    status: Literal["working", "completed", "failed", "stopped"]
    error: RunError | None
    model_calls: int
    cost_minor_units: ExactNumber
    queued: list[QueuedMessage]
    messages: list[AgentMessage]


class ModelSpend(Reply):
    step: str
    member: str | None
    model_calls: int
    cost_minor_units: ExactNumber


class Transcripts(Reply):
    results: list[Transcript]
    spend: list[ModelSpend]


def transcripts_of(run: Run, step: str | None = None) -> Transcripts:
    """A retry's transcripts begin in the run that it continues. Its spend is its own."""
    lineage = [run]
    while origin := lineage[-1].retry_of:
        lineage.append(Run.objects.get(id=origin))
    builder = _TranscriptBuilder()
    for attempt in reversed(lineage):
        builder.spend.clear()
        for event in _events_of(attempt):
            if step in (None, event["step"]):
                builder.apply(event)
    return Transcripts.model_validate(
        {"results": [*builder.transcripts.values()], "spend": [*builder.spend.values()]}
    )


def _events_of(run: Run) -> Iterator[JsonObject]:
    commits = run.commits.filter(events__contains='"type":"agent-').order_by("last_seq")
    for at, text in commits.values_list("at", "events").iterator(chunk_size=200):
        yield from (
            event | {"at": iso(at)} for event in codec.loads(text) if event["type"].startswith("agent-")
        )


class _TranscriptBuilder:
    def __init__(self) -> None:
        self.transcripts: dict[int, JsonObject] = {}
        self.spend: dict[tuple[str, str | None], JsonObject] = {}
        self._queues: dict[str, list[JsonObject]] = {}  # by message id, the queue that holds it

    def apply(self, event: JsonObject) -> None:
        kind, number = event["type"], event["transcript"]
        if kind == "agent-started":
            empty = {"id": number, "modelCalls": 0, "costMinorUnits": 0, "queued": [], "messages": []}
            self.transcripts.setdefault(number, event | empty).update(status="working", error=None)
        transcript = self.transcripts.get(number)
        if kind == "agent-spent":
            blank = {"step": event["step"], "member": event["member"], "modelCalls": 0, "costMinorUnits": 0}
            for account in (
                self.spend.setdefault((event["step"], event["member"]), blank),
                transcript or {**blank},
            ):
                account["modelCalls"] += 1
                account["costMinorUnits"] += event["cost"]
        elif transcript is None:  # its beginning has been erased
            return
        elif kind == "agent-ended":
            transcript.update(status=_STATUS[event["status"]], error=event["error"])
            for call in (call for message in transcript["messages"] for call in message["calls"]):
                if call["result"] is None:  # a retry may yet take it up again
                    call["status"] = "aborted"
        elif kind == "agent-queued":
            transcript["queued"].append(event | {"id": event["messageId"]})
            self._queues[event["messageId"]] = transcript["queued"]
        elif kind == "agent-message":
            self._add(transcript, event)
        elif kind == "agent-tool":
            calls = (call for message in reversed(transcript["messages"]) for call in message["calls"])
            if call := next((call for call in calls if call["id"] == event["callId"]), None):
                call.update(status=event["status"], result=event.get("result"))

    def _add(self, transcript: JsonObject, event: JsonObject) -> None:
        if queue := self._queues.pop(event.get("messageId", ""), None):
            queue[:] = [queued for queued in queue if queued["id"] != event["messageId"]]

        def blocks(kind: str) -> list[JsonObject]:
            return [block for block in event["said"]["blocks"] if block["type"] == kind]

        if not blocks("tool-result"):  # those are shown with their calls
            message = {key: event.get(key) for key in ("at", "source", "by")} | {
                "role": event["said"]["role"],
                "text": "".join(block["text"] for block in blocks("text")),
                "files": [block | {"id": block["fileId"]} for block in blocks("attachment")],
                "leftOut": event.get("leftOut", []),
                "calls": list(map(_call, blocks("tool-use"))),
            }
            transcript["messages"].append(message)


def _call(use: JsonObject) -> JsonObject:
    try:
        given = codec.read(use["arguments"].strip() or "{}")
    except codec.UnreadableJsonError:
        given = use["arguments"]
    return {"id": use["id"], "tool": use["name"], "input": given, "status": "waiting", "result": None}
