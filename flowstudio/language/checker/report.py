"""The checker's two entrances."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from flowstudio.language.catalog import Catalog
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.bounds import Bounds, Extent, Measure
from flowstudio.language.checker.call_graph import Family, Relative
from flowstudio.language.checker.conflicts import check_conflicts
from flowstudio.language.checker.findings import Findings
from flowstudio.language.checker.likely_mistakes import check_likely_mistakes
from flowstudio.language.checker.reach import Reach, reach_of
from flowstudio.language.checker.references import References
from flowstudio.language.checker.wiring import Wiring
from flowstudio.language.faults import Fault, FaultsError
from flowstudio.language.fields import ItemField
from flowstudio.language.flow import Flow
from flowstudio.language.steps import AgentStep, CheckpointStep, every_step
from flowstudio.language.values import Json


@dataclass(frozen=True)
class Report:
    faults: list[Fault]  # errors first
    flow: CheckedFlow | None  # None on any error
    bounds: Bounds | None  # None on a fault of shape, other than a setting that is not filled in yet
    _wiring: Wiring = field(repr=False)

    @cached_property
    def reach(self) -> Reach:
        """Made on first use: only the editor needs it, and its size is steps times values."""
        return reach_of(self._wiring)


def check(definition: Json, catalog: Catalog) -> Report:
    """Gives every fault of any JSON, and never raises."""
    family = Family(definition, catalog, may_call_itself=True)
    family.infer_types()
    extents: dict[str, Extent] = {}
    for relative in family.members:
        extent = _judge(relative, family, extents)
        if extent and relative.shape.flow and relative in family.ids:
            # A called flow stops at its own limit. The root comes last, so its own is never applied.
            steps = min(extent.worst.steps, relative.shape.flow.budget.max_steps)
            extents[family.ids[relative]] = extent._replace(worst=extent.worst._replace(steps=steps))
    root = family.root
    assert root.inference is not None
    root.faults += _faults_in_called_flows(family)
    return Report(
        sorted(root.faults, key=lambda one: one.severity),
        None if root.first_error else family.checked(),
        extent.worst.as_bounds() if extent else None,
        root.inference.wiring,
    )


def admit(definition: Json, catalog: Catalog) -> CheckedFlow:
    """For scenarios, and runs already started. Raises `FaultsError` only for faults of shape."""
    family = Family(definition, catalog, may_call_itself=False)
    if faults := family.root.faults + _faults_in_called_flows(family, keep_code=True):
        raise FaultsError(faults)
    if any(relative.shape.flow and _has_money(relative.shape.flow) for relative in family.members):
        family.infer_types()
    return family.checked()


def _judge(relative: Relative, family: Family, extents: dict[str, Extent]) -> Extent | None:
    assert relative.inference is not None
    shape = relative.shape
    outline = shape.outline
    findings = relative.inference.findings
    References(outline, family.catalog, family.by_id, findings).check()
    check_conflicts(outline, findings)
    check_likely_mistakes(outline, family.catalog.tools, relative.inference.keys_read, findings)
    for routes in relative.routes.values():
        routes.check(findings)
    extent = None
    if len(shape.faults) == len(shape.gaps):
        measure = Measure(relative.routes, extents, family.catalog)
        extent = Extent(measure.worst(outline.top), measure.fewest_steps(outline.top))
        if shape.flow and extent.fewest_steps > shape.flow.budget.max_steps:
            message = (
                f"Even the shortest route takes {extent.fewest_steps:,} steps, "
                f"but the flow stops after {shape.flow.budget.max_steps:,}. Raise its step limit."
            )
            findings.add("over-budget", None, "/budget/maxSteps", message)
    relative.faults += [fault for fault in findings.faults if not shape.is_stand_in(fault.at)]
    return extent


def _faults_in_called_flows(family: Family, *, keep_code: bool = False) -> list[Fault]:
    findings = Findings()
    for node, faulty, error in family.faulty_calls():
        message = f"{node.title} needs the flow {faulty.title}, which cannot run: {error.message}"
        findings.add(error.code if keep_code else "unknown-flow", node, "/flowId", message)
    return findings.faults


def _has_money(flow: Flow) -> bool:
    forms = [flow.input]
    for step in every_step(flow.steps):
        if isinstance(step, CheckpointStep | AgentStep):
            forms.append(step.fields if isinstance(step, CheckpointStep) else step.output)
    return any(_holds_money(form or ()) for form in forms)


def _holds_money(fields: Iterable[ItemField]) -> bool:
    return any(one.currency or _holds_money([one.items] if one.items else one.fields or ()) for one in fields)
