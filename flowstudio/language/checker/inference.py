"""Walks a flow in the order of its routes, giving each write its type and checking each read."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import TypeAdapter

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.checker import results
from flowstudio.language.checker.comparisons import check_condition
from flowstudio.language.checker.dataflow import GAPS, Point, Role, Slot
from flowstudio.language.checker.dataflow_graph import DataflowGraph
from flowstudio.language.checker.defaults import check_defaults
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.forms import check_form
from flowstudio.language.checker.guards import proven_by
from flowstudio.language.checker.lookup import Lookup, Value, root_label
from flowstudio.language.checker.outline import Block, Node
from flowstudio.language.checker.reading import Reading
from flowstudio.language.checker.routes import Routes
from flowstudio.language.checker.shape import Shape
from flowstudio.language.checker.step_reads import Interface, StepReads, item_of
from flowstudio.language.checker.value_types import (
    ANY,
    ANY_OBJECT,
    Member,
    ValueType,
    choice_of,
    either,
    list_of,
    member_of,
    object_of,
    of_fields,
)
from flowstudio.language.fields import Fields, reads_tables
from flowstudio.language.paths import Path
from flowstudio.language.steps import (
    CheckpointStep,
    DoneStep,
    LoopStep,
    MapStep,
    ParallelStep,
    SkippableStep,
    SubflowStep,
    ToolStep,
    WaitStep,
)

_FIELDS: TypeAdapter[Fields | None] = TypeAdapter(Fields | None)


class Ending(NamedTuple):
    """One way in which a flow or body completes."""

    outcome: str | None = None
    output: ValueType | None = None
    handed_to: Interface | None = None


class Inference:
    def __init__(
        self,
        shape: Shape,
        routes: Mapping[Block, Routes],
        tools: Mapping[str, ToolSignature],
        flows: Mapping[str, Interface],
    ) -> None:
        self._routes = routes
        self._flows = flows
        self._reads = StepReads(tools, flows)
        fields = shape.flow.input if shape.flow else _FIELDS.validate_python(shape.settings.get("input"))
        self.forms = self._reads.forms
        form_faults = FaultCollector()
        if fields:
            # The start form's rules read only its own fields, so they are checked before any step is.
            nothing = Reading(Lookup(shape, {}, takes_any_input=False), form_faults, {}, None, None)
            fields = self.forms[None] = check_form(fields, "/input", nothing, self._reads.form_tools)
        members = None if fields is None else [member_of(field) for field in fields]
        self.graph = DataflowGraph(shape.outline, routes, members, self._may_give_null)
        self._lookup = Lookup(shape, self.graph.slots, takes_any_input=fields is None)
        self.keys_read = self._lookup.keys_read
        self.collector = FaultCollector()
        self.currencies: dict[str | None, dict[Path, str]] = {}

        endings = self._walk(shape.outline.top)
        if self._lookup.met_untyped:
            self.collector = FaultCollector()
            self.currencies = {}
            endings = self._walk(shape.outline.top)
        for found in form_faults.faults:
            self.collector.add(found.code, None, found.at, found.message)
        opening = self._reading(None, self.graph.start)
        allow = GAPS if fields is None else 0
        opening.text(shape.settings.get("title"), "/title", allow)
        opening.paths(shape.settings.get("uniqueBy"), "/uniqueBy", allow)
        check_defaults(fields, "/input", opening, filled=False)
        self.interface = _interface(fields, endings) if shape.flow else Interface()

    def value_at(self, path: Path, node: Node | None) -> Value:
        """Its label and type, as that step sees it, or else as any step sets it. Every path has a label."""
        state = (self.graph.at_work[node].state if node else None) or 0
        if not path.in_run and path.keys and (slot := self.graph.slots.get(path.keys[0])):
            # An input that declares no fields may hold any key, but says nothing about it.
            declared = slot.written & ~slot.undeclared
            state = (slot.at(state) & declared or declared) << slot.shift
        found = self._lookup.find(path, state, ())
        return found if isinstance(found, Value) else Value(ANY, found.labels)

    def _may_give_null(self, node: Node) -> bool:
        match node.step:
            case CheckpointStep() as step:
                return step.enough is not None
            case ToolStep() as step:
                return step.tool == "rows.get"
            case WaitStep() as step:
                return step.for_signal is None
            case SubflowStep() as step:
                return self._flows.get(step.flow_id, Interface()).may_give_null
        return False

    def _reading(self, node: Node | None, point: Point) -> Reading:
        currencies = self.currencies.setdefault(node.name if node else None, {})
        return Reading(self._lookup, self.collector, currencies, node, point.state)

    def _set_type(self, node: Node, role: Role, type: ValueType) -> None:
        if write := self.graph.writes.get((node, role)):
            write.slot.set_type(write, type)

    def _walk(self, block: Block) -> list[Ending]:
        routes = self._routes[block]
        endings = [ending for node in routes.reached for ending in self._visit(node)]
        for node in routes.unreached:
            self._visit(node)
        return endings

    def _visit(self, node: Node) -> list[Ending]:
        step = node.step
        reading = self._reading(node, self.graph.at_work[node])
        skippable = isinstance(step, SkippableStep) and step.skip_if is not None
        if isinstance(step, SkippableStep) and step.skip_if:
            check_condition(step.skip_if, "/skipIf", self._reading(node, self.graph.entries[node]))
        if step and step.requires:
            reading.paths(step.requires, "/requires", GAPS)
        if isinstance(step, DoneStep):
            reading.text(step.message, "/message")
            output = None if step.output is None else reading.template(step.output, "/output")
            return [Ending(step.outcome, output), *self._failure_endings(node)]

        result = self._result(node, reading)
        self._set_type(node, "result", result)
        if node.details_to is not None:
            self._set_type(node, "details", results.details(result))
        if step is None and node in self._routes[node.block].endings:
            return [Ending(handed_to=Interface()), *self._failure_endings(node)]
        endings = self._failure_endings(node)
        if node.next is None and node.kind != "branch":
            called = self._flows.get(step.flow_id, Interface()) if isinstance(step, SubflowStep) else None
            endings += [Ending(handed_to=called), *([Ending()] if skippable else [])]
        return endings

    def _failure_endings(self, node: Node) -> list[Ending]:
        self._set_type(node, "error", results.ERROR)
        return [Ending()] if node.carries_on and not (node.failure_next or node.next) else []

    def _result(self, node: Node, reading: Reading) -> ValueType:
        match step := node.step:
            case None:
                self._set_type(node, "item", ANY)
                for body in node.bodies:
                    self._walk(body)
                return ANY
            case LoopStep():
                self._walk(node.bodies[0])
                after = self._reading(node, self.graph.ends[node.bodies[0]].every)
                check_condition(step.until, "/until", after)
                if step.give_up:
                    check_condition(step.give_up, "/giveUp", after.knowing(proven_by(step.until, False)))
                return results.LOOP_RESULT
            case MapStep():
                item = item_of(step, reading)
                self._set_type(node, "item", item)
                return list_of(object_of([Member("item", item, label="Item"), *self._report(node.bodies[0])]))
            case ParallelStep():
                return object_of([Member(body.name, object_of(self._report(body))) for body in node.bodies])
        return self._reads.result_of(step, reading)

    def _report(self, body: Block) -> list[Member]:
        endings = self._walk(body)
        outputs = [
            output or self._assigned(body) for output in dict.fromkeys(ending.output for ending in endings)
        ]
        known = not body.uncertain and not any(ending.handed_to for ending in endings)
        may_fail = body.owner is not None and body.owner.carries_on
        outcomes = [ending.outcome for ending in endings if not ending.handed_to]
        return results.body_report(either(outputs) if known else None, outcomes, may_fail=may_fail)

    def _assigned(self, body: Block) -> ValueType:
        """The object of the keys that a pass through the body has assigned."""
        own: dict[Slot, int] = {}
        for write in self.graph.writes_within(body):
            own[write.slot] = own.get(write.slot, 0) | write.bit
        members = []
        for slot, writes in own.items():
            bits = slot.at(self.graph.ends[body].bare.state)
            if bits & writes:
                optional = bool(bits & (slot.written | GAPS) & ~writes)
                members.append(
                    Member(slot.key, slot.type_of(bits & writes), optional, root_label(slot, bits & writes))
                )
        return object_of(members)


def _interface(fields: Fields | None, endings: list[Ending]) -> Interface:
    taken = ANY_OBJECT if fields is None else of_fields(fields, given=True)
    types = []
    may_give_null = False
    for outcome, output, handed_to in endings:
        if handed_to:
            types.append(handed_to.result)
            may_give_null |= handed_to.may_give_null
        elif output or outcome:
            types.append(output or choice_of([outcome or ""]))
        else:
            may_give_null = True
    return Interface(taken, either(types), may_give_null, reads_tables(fields or ()))
