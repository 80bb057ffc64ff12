"""Which run a process activates next, and how many calls it may start, so that no flow starves another."""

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
    """A flow gets a slot for a call only while it holds fewer than are free, so none gets all."""

    def __init__(self) -> None:
        self._held = Counter[int]()
        self._free = MAX_CALLS

    def available(self, flow_id: int, *, returning: int = 0) -> int:
        return max(0, (self._free - self._held[flow_id] + 1) // 2 + returning)

    def are_plentiful(self, in_use: int) -> bool:
        return in_use < MAX_CALLS // 20

    def acquire(self, flow_id: int, count: int) -> None:
        self._held[flow_id] += count
        self._free -= count

    def release(self, flow_id: int, count: int) -> None:
        self.acquire(flow_id, -count)


class Lanes:
    """Queues of runs, served round-robin. A run is in a lane once, however often it is found."""

    def __init__(self, slots: Slots) -> None:
        self._slots = slots
        self._waiting: dict[Lane, dict[UUID, None]] = {}
        self._backlogged: set[Lane] = set()  # the database has more for these
        self._overflowed: set[Lane] = set()  # they turned a run away after the last sweep began

    def add(self, lane: Lane, run_id: UUID) -> None:
        self._waiting.setdefault(lane, {})[run_id] = None

    def offer(self, lane: Lane, run_id: UUID) -> None:
        """Leaves it to the sweep if the lane is full, or if older runs are still in the database."""
        if lane in self._backlogged or len(self._waiting.get(lane, ())) >= LANE_LENGTH:
            self._backlogged.add(lane)
            self._overflowed.add(lane)
        else:
            self.add(lane, run_id)

    def expect_refill(self) -> None:
        self._overflowed.clear()

    def refill(self, found: dict[Lane, list[UUID]], backlogged: Iterable[Lane]) -> None:
        self._backlogged = self._overflowed.union(backlogged)
        for lane, runs in found.items():
            for run_id in runs:
                if len(self._waiting.get(lane, ())) >= LANE_LENGTH:
                    self._backlogged.add(lane)
                    break
                self.add(lane, run_id)

    @property
    def need_refilling(self) -> bool:
        return any(lane not in self._waiting for lane in self._backlogged)

    def next(self, busy: Container[UUID]) -> tuple[int, UUID] | None:
        """A flow and its run."""
        for lane, runs in self._waiting.items():
            if lane.for_calls and not self._slots.available(lane.flow_id):
                continue
            if run_id := next((run for run in runs if run not in busy), None):
                del runs[run_id], self._waiting[lane]
                if runs:
                    self._waiting[lane] = runs
                return lane.flow_id, run_id
        return None
