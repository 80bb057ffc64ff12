"""Reads from a run's events what the outside gave it, and makes a scenario of that."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from flowstudio.engine.core.execution import TOP
from flowstudio.language import codec
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.moments import to_ms
from flowstudio.language.steps import BranchStep, Step, ToolStep, WaitStep
from flowstudio.language.values import JsonObject

# Where work happens, in terms that hold across versions: the calling steps, and the items by their value.
Place = tuple[tuple[str, str, int], ...]
_OUT_OF_TIME = ("timeout", "budget-time")


class Frames:
    """Follows a run's events, to tell each frame's flow and place."""

    def __init__(self, flow: CheckedFlow) -> None:
        self.flows = {TOP: flow}
        self.places: dict[int, Place] = {TOP: ()}
        self._seen: Counter[tuple[Place, str, str]] = Counter()

    def follow(self, event: JsonObject) -> None:
        if event["type"] != "frame-started":
            return
        flow, place, step = self.flows[event["parent"]], self.places[event["parent"]], event["step"]
        if event["kind"] == "subflow":
            flow, place = self.flows[TOP].called[event["flowId"]], (*place, (step, event["flowId"], 0))
        elif event["kind"] == "item":
            item = codec.dumps([*event["values"].values()])
            self._seen[place, step, item] += 1
            place = (*place, (step, item, self._seen[place, step, item]))
        self.flows[event["frame"]], self.places[event["frame"]] = flow, place

    def step_of(self, event: JsonObject) -> Step:
        return self.flows[event["frame"]].steps[event["step"]]

    def reaches_outside(self, event: JsonObject) -> bool:
        match step := self.step_of(event):
            case ToolStep():
                tool = self.flows[TOP].tools.get(step.tool)
                return not (tool and tool.pure)
            case WaitStep():
                return step.for_signal is not None
        return step.kind in ("checkpoint", "agent", "team") or "prompt" in event


@dataclass
class Visit:
    """One thing that a run asked of the outside."""

    step: Step
    place: Place
    order: tuple[int, ...]  # sorts as if items and branches had run one at a time
    started_at: int
    ended_at: int | None = None  # None while it is open
    ended_seq: int = 0
    result: JsonObject | None = None  # as a scenario scripts it; None if it was stopped
    stopped_by: str | None = None  # the kind of error that stopped it
    votes: list[JsonObject] = field(default_factory=list)  # a card's `card-answered` events
    sent_back: str | None = None  # the comment with which its card sent the request back


def moment_of(event: JsonObject) -> int:
    return to_ms(datetime.fromisoformat(event["at"]))


def visits_of(flow: CheckedFlow, events: list[JsonObject]) -> list[Visit]:
    """In the order in which they began. `flow` is the version that made the events."""
    frames = Frames(flow)
    visits: list[Visit] = []
    last: dict[int, Visit] = {}  # by frame, while it has no result
    stopped: list[Visit] = []  # while the cause is not known
    orders: dict[int, tuple[int, ...]] = {TOP: ()}
    positions: dict[int, tuple[int, int]] = {}  # a frame's parent and index
    began: dict[int, int] = {}  # the seq at which a frame's step started
    for event in events:
        frames.follow(event)
        kind, frame = event["type"], event.get("frame", TOP)
        if kind == "frame-started":
            positions[frame] = event["parent"], event["index"]
        if kind in ("frame-started", "frame-resumed") and frame in positions:
            parent, index = positions[frame]
            orders[frame] = (*orders[parent], began[parent], index)
        if (visit := last.get(frame)) and event.get("step") == visit.step.name:
            _update_visit(visit, event)
            if visit.result is not None:
                del last[frame]
            elif kind == "step-stopped":
                stopped.append(visit)
        if kind == "step-started":
            began[frame] = event["seq"]
            if frames.reaches_outside(event):
                order = (*orders[frame], event["seq"])
                last[frame] = Visit(frames.step_of(event), frames.places[frame], order, moment_of(event))
                visits.append(last[frame])
        while stopped and event.get("error") and kind != "late-result":
            stopped.pop().stopped_by = event["error"]["kind"]
    return visits


def _update_visit(visit: Visit, event: JsonObject) -> None:
    kind, step = event["type"], visit.step
    if kind == "card-answered":
        visit.votes.append(event)
    elif kind == "card-sent-back":
        visit.sent_back = event["comment"]
    elif kind == "step-stopped":
        visit.ended_at = moment_of(event)
    elif kind in ("step-completed", "step-failed", "late-result") or (
        kind == "step-started" and visit.ended_at is None
    ):
        visit.ended_at, visit.ended_seq = moment_of(event), event["seq"]
        visit.result = _result(step, event, visit.ended_at - visit.started_at)
        if cost := event.get("costMinorUnits"):
            visit.result["costMinorUnits"] = cost


def _result(step: Step, event: JsonObject, took: int) -> JsonObject:
    error = event.get("error")
    if error and error["kind"] != "no-branch":
        silent_card = error["kind"] == "nobody" and step.timeout_ms and took >= step.timeout_ms
        if silent_card or error["kind"] == "timeout":
            return {"timeout": True}
        return {"error": error["message"], "kind": error["kind"]}
    if isinstance(step, BranchStep) and event["type"] != "late-result":
        # Its question got a yes only if the branch then took a case that has a question.
        case = event.get("case")
        return {"value": type(case) is int and step.cases[case].when is not None}
    return {"timeout": True} if event.get("byDefault") else {"value": event.get("result")}


def outcomes_of(flow: CheckedFlow, events: list[JsonObject]) -> JsonObject:
    """A scenario's `outcomes`. They stop where a dry run would have to wait."""
    outcomes: JsonObject = {}
    for visit in sorted(visits_of(flow, events), key=lambda visit: visit.order):
        if visit.result is not None:
            result = visit.result
        elif visit.sent_back is not None:
            result = {"sendBack": visit.sent_back}
        elif visit.stopped_by in _OUT_OF_TIME:
            result = {"timeout": True}
        elif visit.stopped_by:
            result = {"error": "It was stopped, because other work failed.", "kind": "cancelled"}
        else:
            break
        outcomes.setdefault(visit.step.name, []).append(result)
    return outcomes
