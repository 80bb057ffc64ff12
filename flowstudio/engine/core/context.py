"""The working copy of an execution during one call of the interpreter. The original is never changed."""

from collections import deque
from itertools import pairwise
from typing import Any, Unpack
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from flowstudio.engine.core.effects import Closing, Effect
from flowstudio.engine.core.events import Event, StartDetails
from flowstudio.engine.core.execution import (
    Advance,
    AnyFrame,
    Execution,
    Frame,
    Part,
    StepFrame,
    Wait,
    as_part,
    frame_key,
)
from flowstudio.engine.rules.book import NO_RULES, RuleBook
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.steps import LoopStep, MapStep, Step

TRAIL_LENGTH = 8


class ExecutionContext:
    def __init__(self, flow: CheckedFlow, execution: Execution, now: int, rules: RuleBook = NO_RULES) -> None:
        self.rules = rules
        self.top_flow = flow
        self.now = now
        self.head = replace(execution.head)  # a shallow copy
        self.head.meter = replace(self.head.meter)
        self.zone = ZoneInfo(self.head.zone)
        self.ready = deque(self.head.ready)
        self.trail = deque(self.head.trail, TRAIL_LENGTH)
        self.ended: list[Frame] = []  # frames whose end their parent has yet to handle
        self.events: list[Event] = []
        self.event_size = 0  # about how much data the events hold
        self.changed: dict[str, Part | None] = {}
        self._stored = execution.parts
        self._frames: dict[int, AnyFrame] = {}
        self._opened: dict[str, Effect] = {}
        self._closed: dict[str, Closing] = {}

    def part(self, key: str) -> Part | None:
        """For reading only: put a changed part in `changed`."""
        return self.changed[key] if key in self.changed else self._stored.get(key)

    def find(self, frame_id: int) -> Frame | None:
        """A frame that may be changed in place."""
        frame = self._frames.get(frame_id)
        if frame is None and isinstance(stored := self.part(frame_key(frame_id)), Frame):
            frame = self._frames[frame_id] = stored.working_copy()
        return frame

    def frame(self, frame_id: int) -> Frame:
        return self._frames.get(frame_id) or as_part(Frame, self.find(frame_id))

    def add(self, frame: AnyFrame) -> None:
        self._frames[frame.id] = frame
        self.ready.append(frame.id)

    def remove(self, frame: Frame) -> None:
        del self._frames[frame.id]
        self.changed[frame_key(frame.id)] = None

    def flow_of(self, frame: Frame) -> CheckedFlow:
        return self.top_flow if frame.flow_id is None else self.top_flow.called[frame.flow_id]

    def step_of(self, frame: Frame) -> Step:
        return self.flow_of(frame).steps[frame.step]

    def ancestry(self, frame: Frame) -> list[Frame]:
        """The frame and all around it, innermost first."""
        frames = [frame]
        while (parent := frames[-1].parent) is not None:
            frames.append(self.frame(parent))
        return frames

    def bodies_around(self, frame: Frame) -> list[tuple[StepFrame, Frame, LoopStep | MapStep]]:
        """Each pass or item around the frame in its own flow, with the frame and the step that hold it."""
        found = []
        for body, holder in pairwise(self.ancestry(frame)):
            if not isinstance(body, StepFrame):
                continue
            if body.kind == "subflow":
                break
            if isinstance(step := self.step_of(holder), LoopStep | MapStep):
                found.append((body, holder, step))
        return found

    def wake(self, frame: Frame) -> None:
        frame.status = "ready"
        self.ready.append(frame.id)

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def emit_started(self, frame: Frame, **details: Unpack[StartDetails]) -> None:
        self.emit({"type": "step-started", **frame.location, "attempt": frame.attempt, **details})

    def origin(self, frame: Frame, part: str = "") -> dict[str, Any]:
        """The keys that every effect of the frame's current attempt has."""
        effect = f"{frame.id}.{frame.visit}.{frame.attempt}{part}"
        return {"id": effect, "frame": frame.id, "step": frame.step, "flow_id": frame.flow_id}

    def open(self, effect: Effect) -> None:
        self._opened[effect.id] = effect

    def wait_for(self, frame: Frame, effect: Effect, wait: Wait) -> None:
        frame.status, frame.wait = "waiting", wait
        self.open(effect)

    def close(self, effect: str, why: Closing) -> bool:
        """False if it was opened in this same call, so that the runner never sees it."""
        if self._opened.pop(effect, None):
            return False
        self._closed[effect] = why
        return True

    def finish(self) -> Advance:
        self.head.ready, self.head.trail = tuple(self.ready), tuple(self.trail)
        for frame in self._frames.values():
            if frame != self._stored.get(key := frame_key(frame.id)):
                self.changed[key] = frame
        return Advance(self.head, self.changed, self.events, list(self._opened.values()), self._closed)
