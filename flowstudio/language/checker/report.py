"""The checker's entry points: `check` for authors, and `admit` for what must run as it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.bounds import Bounds, CostEstimator, Extent
from flowstudio.language.checker.call_graph import CallGraph, FlowAnalysis
from flowstudio.language.checker.conflicts import check_conflicts
from flowstudio.language.checker.dataflow_graph import DataflowGraph
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.forms import check_form
from flowstudio.language.checker.holds import check_holds
from flowstudio.language.checker.likely_mistakes import check_likely_mistakes
from flowstudio.language.checker.lookup import Lookup
from flowstudio.language.checker.reach import Reach, reach_of
from flowstudio.language.checker.reading import Reading
from flowstudio.language.checker.references import References
from flowstudio.language.checker.sending_back import check_sending_back
from flowstudio.language.checker.shape import Shape, read_shape
from flowstudio.language.checker.step_reads import StepReads
from flowstudio.language.faults import Fault, FaultsError
from flowstudio.language.fields import ItemField, NamedField, every_field
from flowstudio.language.steps import AgentStep, CheckpointStep, ToolStep
from flowstudio.language.tables import ROW_TOOLS
from flowstudio.language.values import Json


@dataclass(frozen=True)
class Report:
    faults: list[Fault]  # errors first
    flow: CheckedFlow | None  # None on any error
    bounds: Bounds | None  # None on a fault of shape, other than a setting that is not filled in yet
    _graph: DataflowGraph = field(repr=False)

    @cached_property
    def reach(self) -> Reach:
        """Made on first use: only the editor needs it, and its size is steps times values."""
        return reach_of(self._graph)


def check(definition: Json, catalog: Catalog) -> Report:
    """Gives every fault of any JSON, and never raises."""
    graph = CallGraph(definition, catalog, may_call_itself=True)
    graph.infer_types()
    extents: dict[str, Extent] = {}
    for analysis in graph.members:
        extent = _check_flow(analysis, graph, extents)
        if extent and analysis.shape.flow and analysis in graph.ids:
            # A called flow stops at its own limit. The root comes last, so its own is never applied.
            steps = min(extent.worst.steps, analysis.shape.flow.budget.max_steps)
            extents[graph.ids[analysis]] = extent._replace(worst=extent.worst._replace(steps=steps))
    root = graph.root
    assert root.inference is not None
    root.faults += _faults_in_called_flows(graph)
    if catalog.rules:
        from flowstudio.language.proof.prover import unapproved  # the proof builds on the checker

        root.faults += unapproved(graph)
    return Report(
        sorted(root.faults, key=lambda fault: fault.severity),
        None if root.first_error else graph.checked(),
        extent.worst.as_bounds() if extent else None,
        root.inference.graph,
    )


def admit(definition: Json, catalog: Catalog) -> CheckedFlow:
    """For scenarios, and runs already started. Raises `FaultsError` only for faults of shape."""
    graph = CallGraph(definition, catalog, may_call_itself=False)
    if faults := graph.root.faults + _faults_in_called_flows(graph, keep_code=True):
        raise FaultsError(faults)
    if any(_has_money(analysis.shape) for analysis in graph.members):
        graph.infer_types()
    return graph.checked()


def _check_flow(analysis: FlowAnalysis, graph: CallGraph, extents: dict[str, Extent]) -> Extent | None:
    assert analysis.inference is not None
    shape = analysis.shape
    outline = shape.outline
    collector = analysis.inference.collector
    References(outline, graph.catalog, graph.by_id, collector).check()
    check_conflicts(outline, collector)
    check_sending_back(analysis, graph, collector)
    check_likely_mistakes(outline, graph.catalog.tools, analysis.inference.keys_read, collector)
    if analysis is graph.root:
        check_holds(graph, collector)
    for routes in analysis.routes.values():
        routes.check(collector)
    extent = None
    if len(shape.faults) == len(shape.gaps):
        measure = CostEstimator(analysis.routes, extents, graph.catalog)
        extent = Extent(measure.worst(outline.top), measure.fewest_steps(outline.top))
        if shape.flow and extent.fewest_steps > shape.flow.budget.max_steps:
            message = (
                f"Even the shortest route takes {extent.fewest_steps:,} steps, "
                f"but the flow stops after {shape.flow.budget.max_steps:,}. Raise its step limit."
            )
            collector.add("over-budget", None, "/budget/maxSteps", message)
    analysis.faults += [fault for fault in collector.faults if not shape.is_stand_in(fault.at)]
    return extent


def _faults_in_called_flows(graph: CallGraph, *, keep_code: bool = False) -> list[Fault]:
    collector = FaultCollector()
    for node, faulty, error in graph.faulty_calls():
        message = f"{node.title} needs the flow {faulty.title}, which cannot run: {error.message}"
        collector.add(error.code if keep_code else "unknown-flow", node, "/flowId", message)
    return collector.faults


def _has_money(shape: Shape) -> bool:
    forms = [shape.flow.input if shape.flow else None]
    for node in shape.outline.nodes:
        if isinstance(node.step, ToolStep) and node.step.tool in ROW_TOOLS:
            return True  # a column may hold money
        if isinstance(step := node.step, CheckpointStep | AgentStep):
            forms.append(step.fields if isinstance(step, CheckpointStep) else step.output)
    return any(_holds_money(form or ()) for form in forms)


def _holds_money(fields: Iterable[ItemField]) -> bool:
    return any(field.currency for field in every_field(fields))


def with_currencies(fields: list[NamedField], tools: Mapping[str, ToolSignature]) -> list[NamedField]:
    """For a form by itself: its fields, with the currency of each calculated amount filled in."""
    reading = Reading(Lookup(read_shape({}), {}, takes_any_input=False), FaultCollector(), {}, None, None)
    return check_form(fields, "", reading, StepReads(tools, {}).form_tools)
