"""The runs of one request, read as one history."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from flowstudio.flows import pinning
from flowstudio.language import codec
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.labels import label_of
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.history import events_of
from flowstudio.runs.models import Run

# These stay undecoded, because a decoded value can take 20 times the memory of its text.
_DATA_KEYS = ("input", "result", "output", "values", "payload")


class LinkedEvent(NamedTuple):
    run: Run
    event: JsonObject  # read its data with `data`
    top: CheckedFlow
    flow: CheckedFlow  # the flow that holds the event's step

    def data(self, key: str) -> Json:
        return codec.loads(bytes(self.event[key])) if key in self.event else None

    @property
    def label(self) -> str:
        """The title of the event's step, after the name of its flow if that is a called one."""
        step = self.flow.steps.get(self.event["step"])
        title = label_of(step.label if step else None, self.event["step"])
        return title if self.flow is self.top else f"{self.flow.definition.name}: {title}"


def linked_runs(run: Run) -> list[Run]:
    """All the runs of its request, oldest first."""
    runs = []
    next_id: UUID | None = run.request_id
    while next_id:
        runs.append(run if next_id == run.id else Run.objects.get(id=next_id))
        next_id = runs[-1].continued_as
    return runs


def submissions_of(run: Run) -> list[list[Run]]:
    """The runs of its request, with a new list from each resubmission on. A list's runs share their input."""
    submissions: list[list[Run]] = []
    for linked in linked_runs(run):
        if not submissions or submissions[-1][-1].continuation == "resubmission":
            submissions.append([])
        submissions[-1].append(linked)
    return submissions


def submission_of(run: Run) -> list[Run]:
    return next(runs for runs in submissions_of(run) if run in runs)


def linked_events(runs: Iterable[Run]) -> Iterator[LinkedEvent]:
    for run in runs:
        top = pinning.load(run.version_id, run.pins)
        flows: dict[int | None, CheckedFlow] = {}  # by frame
        for event in events_of(run, load=_load_without_data):
            if event["type"] == "frame-started":
                called = top.called.get(event.get("flowId") or "")
                flows[event["frame"]] = called or flows.get(event["parent"], top)
            yield LinkedEvent(run, event, top, flows.get(event.get("frame"), top))


def _load_without_data(text: str) -> list[JsonObject]:
    return [
        {key: raw if key in _DATA_KEYS else codec.loads(bytes(raw)) for key, raw in event.items()}
        for event in codec.loads_unread(text)
    ]
