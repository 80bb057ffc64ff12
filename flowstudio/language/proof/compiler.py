"""Turns a flow into a program. This file has the routes, and `leaf_steps` what the simple steps do.

A step with a fault of shape, or a link that leads nowhere, ends its route: such a flow is refused anyway.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from flowstudio.language import limits
from flowstudio.language.checker.call_graph import CallGraph, FlowAnalysis
from flowstudio.language.checker.outline import Block, Node, within
from flowstudio.language.fields import every_field
from flowstudio.language.proof import facts
from flowstudio.language.proof.cells import TRUE
from flowstudio.language.proof.context import Context, FlowCall, Variables
from flowstudio.language.proof.domains import ANYTHING, Domain, of_fields
from flowstudio.language.proof.leaf_steps import LeafSteps
from flowstudio.language.proof.program import (
    Assign,
    Assume,
    Choose,
    Convert,
    EnterItem,
    Event,
    LeaveList,
    Place,
    Point,
    Program,
    Return,
    TooTangledError,
)
from flowstudio.language.proof.terms import NOTHING, Group, Read, Source, Term, constant, group
from flowstudio.language.rules import only_reads
from flowstudio.language.steps import (
    BranchStep,
    CheckpointStep,
    DoneStep,
    LoopStep,
    MapStep,
    ParallelStep,
    Step,
    SubflowStep,
    ToolStep,
)
from flowstudio.language.values import Json, is_number

_YES, _NO = constant(True), constant(False)
_ROOM_FOR_HELPERS = 2_000  # steps, past which a called flow with no card and no call is no longer looked into


def compile_flow(
    graph: CallGraph, approving: Mapping[tuple[str, ...], Sequence[Json]] | None = None
) -> Program:
    """`approving` replaces the approving answers of the cards that it names."""
    return _Compiler(graph, approving or {}).program()


class _Compiler:
    def __init__(self, graph: CallGraph, approving: Mapping[tuple[str, ...], Sequence[Json]]) -> None:
        self._graph = graph
        self._variables = Variables()
        self._leaves = LeafSteps(graph.catalog, self._variables, approving)
        self._blocks: list[tuple[Block, Context, Point]] = []  # a queue, since flows nest too deep to recurse
        self._beginnings: list[tuple[FlowCall, int, Assign]] = []
        self._involved = _flows_with_cards_or_calls(graph)
        self._size = 0

    def program(self) -> Program:
        root = FlowCall(self._graph.root, (), self._variables)
        fields = root.fields
        form = Source(("input",), ANYTHING if fields is None else of_fields(fields, entered=True))
        for field in every_field(fields or ()):
            self._variables.numbers.update(filter(is_number, (field.min, field.max)))
        start = Point()
        self._blocks.append((root.analysis.shape.outline.top, Context(root), start))
        for block, context, entry in self._blocks:
            self._block(block, context, entry)
        self._leaves.finish()
        for call, given, assign in self._beginnings:
            assign.values += [(variable, Read(given, (key,))) for key, variable in call.keys.items()]
        self._variables.initial.update({variable: (form, (key,)) for key, variable in root.keys.items()})
        return Program(start, form, self._variables.initial, self._variables.numbers)

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > limits.MAX_PROVED_STEPS:
            raise TooTangledError

    def _block(self, block: Block, context: Context, entry: Point) -> None:
        self._grow(len(block.nodes))
        places = {
            name: Place(node, context.flow.callers, context.branches) for name, node in block.by_name.items()
        }
        entries = {name: Point(None, Event(place, "visit")) for name, place in places.items()}
        end = context.ending(NOTHING, NOTHING)
        entry.lead_to(entries.get(block.start or ""))
        for name, place in places.items():
            if step := place.node.step:
                self._step(step, place, context, entries[name], {None: end, **_linked(place.node, entries)})

    def _step(
        self, step: Step, place: Place, context: Context, point: Point, links: Mapping[str | None, Point]
    ) -> None:
        flow, policy = context.flow, step.on_failure
        following = links.get(step.next)
        error = [flow.unknown(policy.assign_to, place)] if policy and policy.assign_to else []
        if error and not place.node.carries_on:
            # A retry from further out resumes the step with its error already kept.
            context = replace(context, unsettled=(*context.unsettled, *error))
        # A time limit, a budget or a failure beside it can stop it at any time.
        point.may_lead_to(context.escape)
        if context.unsettled:
            point = point.then(
                Assign([(variable, replace(new, made=[])) for variable, new in context.unsettled])
            )
        failed = None
        if context.escape or place.node.carries_on:
            failed = handled = Point(None, Event(place, "failure"))
            if isinstance(step, CheckpointStep):
                handled = failed.then(self._leaves.clear_answer(step, flow))
            (handled.may_lead_to if place.node.carries_on else handled.lead_to)(context.escape)
            if policy and place.node.carries_on:
                handled.then(Assign([*error])).lead_to(links.get(policy.next or step.next))
        if not isinstance(step, BranchStep | DoneStep) and step.skip_if:
            point.then(flow.assume(step.skip_if, holds=True), Event(place, "skip")).lead_to(following)
            point.may_lead_to(failed)
            point = point.then(flow.assume(step.skip_if, holds=False))
        if step.requires:
            point.may_lead_to(failed)
            point = point.then(
                Assume(facts.Combined(tuple(facts.exists(flow.read(path)) for path in step.requires), True))
            )
        match step:
            case BranchStep():
                point.may_lead_to(failed)
                self._leaves.branch(step, place, flow, point, links)
            case DoneStep():
                point.may_lead_to(failed)
                self._leaves.done(step, place, context, point)
            case SubflowStep():
                self._subflow(step, place, context, point, following, failed)
            case LoopStep():
                self._loop(step, place, context, point, failed).lead_to(following)
            case MapStep():
                self._map(step, place, context, point, failed).lead_to(following)
            case ParallelStep():
                self._parallel(step, place, context, point, failed).lead_to(following)
            case _:
                self._leaves.work(step, place, context, point, following, failed)

    def _subflow(
        self,
        step: SubflowStep,
        place: Place,
        context: Context,
        point: Point,
        following: Point | None,
        failed: Point | None,
    ) -> None:
        flow, new = context.flow, self._variables.new
        callee = flow.analysis.calls.get(place.node)
        point.may_lead_to(failed)
        root = self._graph.root.shape.flow
        if len(flow.callers) >= (root.max_depth if root else 5):
            return
        outcome, output = new(), new()
        if callee and (
            callee in self._involved or (self._size < _ROOM_FOR_HELPERS and callee is not flow.analysis)
        ):
            call = FlowCall(callee, (*flow.callers, place.node), self._variables)
            given, template = new(), flow.template(step.input)
            if call.fields is None:
                point = point.then(Assign([(given, template)]))
            else:
                fresh = Source(("input", *place.name), of_fields(call.fields, entered=False))
                point = point.then(Convert(given, template, fresh))
            self._beginnings.append((call, given, beginning := Assign([])))
            returned = Point(Return(call.callers))
            escape = Point(Return(call.callers), next=[failed]) if failed else None
            inner = replace(
                context, flow=call, escape=escape, end=returned, result=(outcome, output), unsettled=()
            )
            self._blocks.append((callee.shape.outline.top, inner, point.then(beginning)))
        else:
            returned = point.then(Assign([(outcome, Source(place.name)), (output, Source(place.name))]))
        if step.assign_to:
            returned = returned.then(Choose(flow.variable(step.assign_to), Read(output), Read(outcome)))
        returned.lead_to(following if step.next else context.ending(Read(outcome), Read(output)))

    def _loop(
        self, step: LoopStep, place: Place, context: Context, point: Point, failed: Point | None
    ) -> Point:
        flow, passed = context.flow, Point()

        def result(converged: bool) -> Assign:
            stops = ["until"] if converged else ["give-up", "max"]
            members = {
                "converged": Domain("choice", options=[converged]),
                "stop": Domain("choice", options=stops),
                "iterations": Domain("number", low=1, places=0),
            }
            return flow.assign(step.assign_to, place, Domain("object", members=members))

        beginning = point.then()
        for body in place.node.bodies:
            self._blocks.append((body, replace(context, escape=failed, end=passed, result=None), beginning))
        again = passed.then(flow.assume(step.until, holds=False))
        again.lead_to(beginning)
        unconverged = again.then(result(False))
        unconverged.may_lead_to(failed)
        unconverged.lead_to(beginning)  # a retry gives it more passes, so `max` bounds nothing
        passed.may_lead_to(failed)
        return passed.then(flow.assume(step.until, holds=True)).then(result(True))

    def _map(
        self, step: MapStep, place: Place, context: Context, point: Point, failed: Point | None
    ) -> Point:
        flow = context.flow
        over = flow.read(step.over) if isinstance(step.over, str) else Source(place.name)
        entry = EnterItem(place, flow.variable(step.as_), over)
        inner = replace(context, escape=None, end=None, result=None, lists=(*context.lists, entry))
        self._blocks += [(body, inner, point.then(entry)) for body in place.node.bodies]
        left = point.then(LeaveList(entry))
        left.may_lead_to(failed)
        assigned = left.then(flow.assign(step.assign_to, place, Domain("list")))
        assigned.may_lead_to(failed)
        return assigned

    def _parallel(
        self, step: ParallelStep, place: Place, context: Context, point: Point, failed: Point | None
    ) -> Point:
        """The branches take turns, and each puts back the values that it found.

        A branch runs whether or not those before it get anywhere, so each can also be left at any point.
        """
        flow, new = context.flow, self._variables.new
        broken, start = new(), point
        point = point.then(Assign([(broken, _NO)]))
        merges: list[tuple[int, Term]] = []
        reports: dict[str, Term] = {}
        private: list[int] = []
        for number, body in enumerate(place.node.bodies):
            keys = [(flow.variable(key), new(), new()) for key in _keys_set_in(body)]
            restore: list[tuple[int, Term]] = [(key, Read(before)) for key, before, _ in keys]
            outcome, output, reported = new(), new(), new()
            private += [outcome, reported, *(after for _, _, after in keys)]
            self._grow(len(private) // 10)
            ended, joined = Point(), Point()
            left = Point(
                Assign([*restore, (broken, _YES), *((own, NOTHING) for own in private)]), next=[joined]
            )
            ended.then(_equals(broken, _YES)).lead_to(left)
            kept = ended.then(_equals(broken, _NO)).then(Choose(reported, Read(output), Source(place.name)))
            kept.then(Assign([*restore, *((after, Read(key)) for key, _, after in keys)])).lead_to(joined)
            branches = {**context.branches, start: number}
            inner = replace(context, escape=left, end=ended, result=(outcome, output), branches=branches)
            self._blocks.append(
                (body, inner, point.then(Assign([(before, Read(key)) for key, before, _ in keys])))
            )
            merges += [(key, Read(after)) for key, _, after in keys]
            reports[body.name] = group({"ok": _YES, "outcome": Read(outcome), "output": Read(reported)})
            point = joined
        result = [(flow.variable(step.assign_to), Group(tuple(reports.items())))] if step.assign_to else []
        if failed:  # some of the branches' values may have been copied back
            point.then(Assign([(key, Source(place.name)) for key, _ in (*merges, *result)])).lead_to(failed)
        return point.then(_equals(broken, _NO)).then(Assign([*merges, *result]))


def _linked(node: Node, entries: Mapping[str, Point]) -> dict[str | None, Point]:
    return {link.target: entries[link.target] for link in node.links() if link.target in entries}


def _equals(variable: int, value: Term) -> Assume:
    return Assume(facts.Outcome(facts.Comparison("equals", Read(variable), value), TRUE), is_structural=True)


def _keys_set_in(body: Block) -> list[str]:
    keys = ((node.assign_to, node.details_to, node.failure_assign_to) for node in within(body, maps=False))
    return list(dict.fromkeys(key for own in keys for key in own if key))


def _flows_with_cards_or_calls(graph: CallGraph) -> set[FlowAnalysis]:
    """At any depth."""

    def matters(step: Step | None) -> bool:
        if isinstance(step, ToolStep):
            return step.tool in graph.catalog.tools and not only_reads(
                graph.catalog.tools[step.tool], step.input
            )
        return step is not None and step.kind in ("checkpoint", "agent", "team")

    if len(graph.members) == 1 and not graph.root.calls:
        return set()
    found = {flow for flow in graph.members if any(matters(node.step) for node in flow.shape.outline.nodes)}
    while more := {flow for flow in graph.members if not found.isdisjoint(flow.calls.values())} - found:
        found |= more
    return found
