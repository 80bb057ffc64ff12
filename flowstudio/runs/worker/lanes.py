"""Which run a process drives next, and how many calls it may start, so that no flow starves another."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import NamedTuple
from uuid import UUID

MAX_CALLS = 1_000  # in flight in one process. One flow gets at most half.
LANE_LENGTH = 200  # the rest of a flood waits in the database


class Lane(NamedTuple):
    flow_id: int
    for_calls: bool  # its runs wait for a free slot; those in the flow's other lane need none


class Slots:
    """A flow takes a slot only while it has fewer than are free, so floods leave some, and even out."""

    def __init__(self) -> None:
        self._held = Counter[int]()
        self._free = MAX_CALLS

    def room(self, flow_id: int, *, returning: int = 0) -> int:
        return max(0, (self._free - self._held[flow_id] + 1) // 2 + returning)

    def are_plentiful(self, in_use: int) -> bool:
        return in_use < MAX_CALLS // 20

    def take(self, flow_id: int, count: int) -> None:
        self._held[flow_id] += count
        self._free -= count

    def give_back(self, flow_id: int, count: int) -> None:
        self.take(flow_id, -count)


class Lanes:
    """Lanes take turns, one run at a time. A run stands in a lane once, however often it is found."""

    def __init__(self, slots: Slots) -> None:
        self._slots = slots
        self._waiting: dict[Lane, dict[UUID, None]] = {}
        self._behind: set[Lane] = set()  # the database has more for these
        self._passed_over: set[Lane] = set()  # since the last sweep began, which may not have seen it

    def add(self, lane: Lane, run_id: UUID) -> None:
        self._waiting.setdefault(lane, {})[run_id] = None

    def offer(self, lane: Lane, run_id: UUID) -> None:
        """Leaves it to the sweep if the lane is full, or if older runs are still in the database."""
        if lane in self._behind or len(self._waiting.get(lane, ())) >= LANE_LENGTH:
            self._behind.add(lane)
            self._passed_over.add(lane)
        else:
            self.add(lane, run_id)

    def expect_refill(self) -> None:
        self._passed_over.clear()

    def refill(self, found: dict[Lane, list[UUID]], behind: Iterable[Lane]) -> None:
        self._behind = self._passed_over.union(behind)
        for lane, runs in found.items():
            for run_id in runs:
                if len(self._waiting.get(lane, ())) >= LANE_LENGTH:
                    self._behind.add(lane)
                    break
                self.add(lane, run_id)

    @property
    def need_refilling(self) -> bool:
        return any(lane not in self._waiting for lane in self._behind)

    def next(self, busy: Container[UUID]) -> tuple[int, UUID] | None:
        """A flow and its run."""
        for lane, runs in self._waiting.items():
            if lane.for_calls and not self._slots.room(lane.flow_id):
                continue
            if run_id := next((one for one in runs if one not in busy), None):
                del runs[run_id], self._waiting[lane]
                if runs:
                    self._waiting[lane] = runs
                return lane.flow_id, run_id
        return None
