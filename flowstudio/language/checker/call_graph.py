"""A flow together with every flow that it can reach."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from flowstudio.language.catalog import Catalog
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.graphs import forward_order
from flowstudio.language.checker.inference import Inference
from flowstudio.language.checker.lookup import Value
from flowstudio.language.checker.outline import Block, Node, text_at
from flowstudio.language.checker.routes import Routes
from flowstudio.language.checker.shape import Shape, read_shape
from flowstudio.language.checker.step_reads import Interface
from flowstudio.language.checker.tool_inputs import find_column
from flowstudio.language.checker.value_types import ANY
from flowstudio.language.checker.wording import quoted
from flowstudio.language.faults import Fault
from flowstudio.language.paths import Path, parse_path
from flowstudio.language.steps import SubflowStep
from flowstudio.language.templates import whole_path
from flowstudio.language.values import MISSING, Json


@dataclass(eq=False)
class FlowAnalysis:
    shape: Shape
    faults: list[Fault]
    calls: dict[Node, FlowAnalysis] = field(default_factory=dict)
    routes: dict[Block, Routes] = field(default_factory=dict)
    inference: Inference | None = None

    @property
    def title(self) -> str:
        return quoted(self.shape.settings.get("name") or self.shape.settings.get("id") or "with no name")

    @property
    def first_error(self) -> Fault | None:
        return next((fault for fault in self.faults if fault.severity == "error"), None)


class CallGraph:
    def __init__(self, definition: Json, catalog: Catalog, *, may_call_itself: bool) -> None:
        self.catalog = catalog
        self.root = _analyse(definition)
        self.by_id: dict[str, FlowAnalysis] = {}
        own_id = self.root.shape.settings.get("id") if may_call_itself else None
        found = [self.root]
        for analysis in found:
            for node in analysis.shape.outline.nodes:
                if not isinstance(node.step, SubflowStep):
                    continue
                flow_id = node.step.flow_id
                if flow_id not in self.by_id:
                    source = catalog.flows.get(flow_id, definition if flow_id == own_id else MISSING)
                    if source is definition:
                        self.by_id[flow_id] = self.root
                    elif source is not MISSING:
                        self.by_id[flow_id] = _analyse(source)
                        found.append(self.by_id[flow_id])
                if flow_id in self.by_id:
                    analysis.calls[node] = self.by_id[flow_id]
        self.ids = {analysis: flow_id for flow_id, analysis in self.by_id.items()}
        callees = {analysis: list(analysis.calls.values()) for analysis in found}
        # Callees come before their callers, except among flows that call each other.
        self.members = forward_order(self.root, callees)[::-1]

    def infer_types(self) -> None:
        interfaces: dict[str, Interface] = {}
        for analysis in self.members:
            analysis.routes = {block: Routes(block) for block in analysis.shape.outline.blocks}
            analysis.inference = Inference(analysis.shape, analysis.routes, self.catalog.tools, interfaces)
            if analysis in self.ids:
                interfaces[self.ids[analysis]] = analysis.inference.interface

    def faulty_calls(self) -> list[tuple[Node, FlowAnalysis, Fault]]:
        """The root's steps that lead to a flow with an error, at any depth; each with that flow and error."""
        callers: dict[FlowAnalysis, list[FlowAnalysis]] = {analysis: [] for analysis in self.members}
        for analysis in self.members:
            for callee in analysis.calls.values():
                callers[callee].append(analysis)
        causes = {callee: (callee, error) for callee in self.members[:-1] if (error := callee.first_error)}
        faulty = list(causes)
        for analysis in faulty:
            for caller in callers[analysis]:
                if caller not in causes and caller is not self.root:
                    causes[caller] = causes[analysis]
                    faulty.append(caller)
        return [(node, *causes[callee]) for node, callee in self.root.calls.items() if callee in causes]

    def checked(self) -> CheckedFlow:
        called: dict[str, CheckedFlow] = {}
        flows = {analysis: self._checked(analysis, called) for analysis in self.members}
        called.update({flow_id: flows[analysis] for flow_id, analysis in self.by_id.items()})
        return flows[self.root]

    def _checked(self, analysis: FlowAnalysis, called: dict[str, CheckedFlow]) -> CheckedFlow:
        assert analysis.shape.flow is not None, "a flow with a fault of shape is never checked"
        currencies = analysis.inference.currencies if analysis.inference else {}
        definition = analysis.shape.flow
        steps = {node.name: node.step for node in analysis.shape.outline.nodes if node.step}
        for name, fields in analysis.inference.forms.items() if analysis.inference else ():
            if name is None:
                definition = definition.model_copy(update={"input": fields})
            else:
                steps[name] = steps[name].model_copy(update={"fields": fields})
        return CheckedFlow(
            definition=definition,
            steps=steps,
            currencies={name: amounts for name, amounts in currencies.items() if amounts},
            called=called,
            tools=self.catalog.tools,
            agents=self.catalog.agents,
            teams=self.catalog.teams,
        )


class Labels:
    """The label and type of any value in a flow, which may have faults. The flow is read on first use."""

    def __init__(self, definition: Json, catalog: Catalog) -> None:
        self._definition = definition
        self._catalog = catalog

    @cached_property
    def _inferred(self) -> tuple[Inference, dict[str | None, Node]]:
        graph = CallGraph(self._definition, self._catalog, may_call_itself=True)
        graph.infer_types()
        assert graph.root.inference is not None
        return graph.root.inference, {node.name: node for node in graph.root.shape.outline.nodes}

    def value(self, path: Path | str, step: str | None) -> Value:
        """As the step of that name sees it."""
        inference, nodes = self._inferred
        parsed = parse_path(path) or Path((path,)) if isinstance(path, str) else path
        return inference.value_at(parsed, nodes.get(step))

    def declares_column(self, step: str, setting: str, column: str) -> bool:
        """Whether the items of the list in this setting of a tool step have a declared part of that name."""
        path = whole_path(text_at(self._inferred[1][step].raw.get("input"), setting) or "")
        items = self.value(path, step).type.items if path else None
        found = find_column(Value(items or ANY, ()), column)
        return isinstance(found, Value) and found.type.kind != "any"


def _analyse(definition: Json) -> FlowAnalysis:
    shape = read_shape(definition)
    return FlowAnalysis(shape, list(shape.faults))
