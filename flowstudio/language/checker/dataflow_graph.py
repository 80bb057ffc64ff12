"""Lays a flow out as points and edges: what each step sets and proves on each of its ways out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from flowstudio.language.checker.dataflow import (
    BLANK,
    NULL,
    UNSET,
    Change,
    Edge,
    Keys,
    Point,
    Role,
    Slot,
    Write,
    solve,
)
from flowstudio.language.checker.guards import mentioned, present, proven_by
from flowstudio.language.checker.outline import Block, Node, Outline, text_at, within
from flowstudio.language.checker.routes import Routes
from flowstudio.language.checker.value_types import ANY, Member
from flowstudio.language.steps import BranchStep, LoopStep, MapStep, ParallelStep, SkippableStep


class Ends(NamedTuple):
    every: Point
    bare: Point  # reached with no `output` of a `done` step


class DataflowGraph:
    def __init__(
        self,
        outline: Outline,
        routes: Mapping[Block, Routes],
        input: Sequence[Member] | None,
        may_give_null: Callable[[Node], bool],
    ) -> None:
        self.slots: dict[str, Slot] = {}
        self.entries = {node: Point() for node in outline.nodes}
        self.at_work: dict[Node, Point] = {}  # past `skipIf` and `requires`
        self.ends: dict[Block, Ends] = {}
        self.writes: dict[tuple[Node, Role], Write] = {}
        self._routes = routes
        self._may_give_null = may_give_null
        self._points: list[Point] = []

        opening = []
        for member in input or ():
            write = self._slot(member.name).add_write(None, "input")
            write.slot.field_label = member.title
            write.slot.set_type(write, member.type)
            opening.append(write.assignment(BLANK if member.optional else 0))
        self.start = self._point()
        self._block(outline.top, self.start, [], None)
        if input is None:
            for slot in self.slots.values():
                expected = any(write.role != "item" for write in slot.writes.values())
                write = slot.add_write(None, "input")
                slot.set_type(write, ANY)
                slot.undeclared = write.bit
                opening.append(write.assignment(UNSET if expected else 0))
        solve(self._points, list(self.slots.values()), opening)

    def _slot(self, key: str) -> Slot:
        if key not in self.slots:
            self.slots[key] = Slot(key)
        return self.slots[key]

    def _point(self, point: Point | None = None) -> Point:
        self._points.append(point or Point())
        return self._points[-1]

    def _write(self, node: Node, role: Role, key: str | None) -> list[Write]:
        if key is None:
            return []
        self.writes[node, role] = self._slot(key).add_write(node, role)
        return [self.writes[node, role]]

    def _proofs(self, proven: Iterable[Keys]) -> list[Change]:
        return [self._slot(keys[0]).proof(keys) for keys in sorted(proven)]

    def _past(self, point: Point, proven: set[Keys]) -> Point:
        if not proven:
            return point
        point.edges.append(Edge(self._point(), self._proofs(proven)))
        return self._points[-1]

    def _link(self, source: Point, block: Block, name: str | None, changes: Sequence[Change]) -> None:
        if name is None:
            source.edges.append(Edge(self.ends[block].bare, changes))
        elif name in block.by_name:
            source.edges.append(Edge(self.entries[block.by_name[name]], changes))

    def _block(self, block: Block, source: Point, changes: Sequence[Change], catch: Point | None) -> Point:
        """`catch` is the point that a failure inside the block leads to, if the run can go on from it."""
        ends = self.ends[block] = Ends(Point(), Point())
        self._link(source, block, block.start if block.first else None, changes)
        for node in self._routes[block].reached + self._routes[block].unreached:
            self._step(node, catch)
        self._point(ends.bare).edges.append(Edge(ends.every))
        return self._point(ends.every)

    def _step(self, node: Node, catch: Point | None) -> None:
        step = node.step
        block = node.block
        begun = self._point(self.entries[node])
        if catch:
            begun.edges.append(Edge(catch))
        if step is None:
            begun = self._past(begun, present(mentioned(node.raw)))
        elif isinstance(step, SkippableStep) and step.skip_if:
            self._link(begun, block, node.next, self._proofs(proven_by(step.skip_if, True)))
            begun = self._past(begun, proven_by(step.skip_if, False))
        work = self._past(begun, present(step.requires)) if step and step.requires else begun
        self.at_work[node] = work

        failed = Point() if node.carries_on or node.failure_assign_to else catch
        result = self._write(node, "result", None if node.kind in ("branch", "done") else node.assign_to)
        details = self._write(node, "details", node.details_to)
        done = [write.assignment(NULL if self._may_give_null(node) else 0) for write in result]
        done += [write.assignment() for write in details]
        on_failure = [write.assignment() for write in details]
        if node.kind == "checkpoint":
            on_failure += [write.assignment(NULL) for write in result]

        if node.kind == "done":
            ends = self.ends[block]
            work.edges.append(Edge(ends.bare if node.raw.get("output") is None else ends.every))
        elif node.kind == "branch":
            self._branch(node, work)
        elif not node.bodies:
            self._link(work, block, node.next, done)
            for link in node.choices() if node.kind is None else ():
                self._link(work, block, link.target, done)
        elif node.kind == "loop" or (node.kind is None and "steps" in node.raw):
            self._loop(node, work, done, failed)
        else:
            joined = self._map(node, work) if node.kind == "map" else self._parallel(node, work)
            self._link(joined, block, node.next, done)
            if failed:
                joined.edges.append(Edge(failed, done))
            if _fails_only_with_a_result(node):
                on_failure += done

        if failed:
            begun.edges.append(Edge(failed, on_failure))
        if node.kind == "checkpoint" and node.action == "retry":
            begun.edges.append(Edge(begun, on_failure))
        if failed and failed is not catch:
            noted = [write.assignment() for write in self._write(node, "error", node.failure_assign_to)]
            self._point(failed)
            if node.carries_on:
                self._link(failed, block, node.failure_next or node.next, noted)
            elif catch:
                failed.edges.append(Edge(catch, noted))

    def _branch(self, node: Node, point: Point) -> None:
        if not isinstance(node.step, BranchStep):
            for link in node.choices():
                self._link(point, node.block, link.target, [])
            return
        for case in node.step.cases:
            self._link(point, node.block, case.next, self._proofs(proven_by(case, True)))
            if case.when is None:
                point = self._past(point, proven_by(case, False))
        if node.step.otherwise:
            self._link(point, node.block, node.step.otherwise, [])

    def _loop(self, node: Node, work: Point, done: list[Change], failed: Point | None) -> None:
        step = node.step if isinstance(node.step, LoopStep) else None
        before = self._point()
        work.edges.append(Edge(before))
        after = self._block(node.bodies[0], before, [], failed)
        met = proven_by(step.until, True) if step else set()
        self._link(after, node.block, node.next, self._proofs(met) + done)
        if failed:
            after.edges.append(Edge(failed, done))
        after.edges.append(Edge(before))

    def _map(self, node: Node, work: Point) -> Point:
        item = self._write(node, "item", text_at(node.raw, "as") or "item")
        self._block(node.bodies[0], work, [write.assignment() for write in item], None)
        return work

    def _parallel(self, node: Node, work: Point) -> Point:
        joined = Point()
        landing: dict[Slot, None] = {}
        for body in node.bodies:
            end = self._block(body, work, [], None)
            slots = dict.fromkeys(write.slot for write in self.writes_within(body))
            end.edges.append(Edge(joined, only=list(slots)))
            landing |= slots
        work.edges.append(Edge(joined, without=list(landing)))
        return self._point(joined)

    def writes_within(self, block: Block) -> list[Write]:
        """Those that change the state on which the block works."""
        roles: tuple[Role, ...] = ("result", "details", "error")
        places = ((node, role) for node in within(block, maps=False) for role in roles)
        return [self.writes[place] for place in places if place in self.writes]


def _fails_only_with_a_result(node: Node) -> bool:
    """A step that fails with `child` still assigns its result."""
    step = node.step
    if not isinstance(step, MapStep | ParallelStep) or step.timeout_ms or step.requires:
        return False
    if isinstance(step, MapStep) and (isinstance(step.over, str) or len(step.over) > step.max):
        return False
    inside = (inner for body in node.bodies for inner in within(body))
    return not any(inner.action == "escalate" or inner.kind in ("subflow", "team") for inner in inside)
