"""Faults of shape, and what can still be read of a flow that has them."""

from dataclasses import dataclass, field
from itertools import islice

from pydantic import ValidationError

from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.links import check_links
from flowstudio.language.checker.outline import Block, Node, Outline, as_list, as_object
from flowstudio.language.checker.unfinished import filled, gaps_in, gaps_in_form
from flowstudio.language.checker.validation_errors import one_of, report_errors
from flowstudio.language.faults import Fault
from flowstudio.language.flow import Flow
from flowstudio.language.limits import (
    MAX_BODY_DEPTH,
    MAX_FAULTS,
    MAX_JSON_DEPTH,
    MAX_STEPS_IN_FLOW,
    MAX_VALUES_IN_FLOW,
)
from flowstudio.language.steps import STEP_MODELS, LoopStep, MapStep, ParallelStep, Step
from flowstudio.language.values import Json, JsonObject

_STAND_IN = [{"name": "step", "kind": "done"}]
_ROUTING = {"name", "next", "cases", "otherwise", "onFailure", "action", "branches"}


@dataclass(kw_only=True)
class Shape:
    outline: Outline
    faults: list[Fault]
    flow: Flow | None = None  # None on any fault
    settings: JsonObject = field(default_factory=dict)  # the flow's own keys, but those with a fault
    faulty_keys: frozenset[str] = frozenset()  # the flow's own keys that have a fault
    gaps: frozenset[str] = frozenset()  # the JSON Pointers at which a step has a stand-in

    def is_stand_in(self, at: str) -> bool:
        keys = at.split("/")
        return any("/".join(keys[:length]) in self.gaps for length in range(len(keys) + 1))


def read_shape(definition: Json) -> Shape:
    collector = FaultCollector()
    refusal = _refusal(definition)
    outline = Outline(None if refusal else definition)
    if outline.too_long:
        refusal = "/steps", f"The flow has more than {MAX_STEPS_IN_FLOW:,} steps, which is the limit."
    if refusal:
        collector.add("invalid", None, *refusal)
        return Shape(outline=Outline(None), faults=collector.faults)
    flow = None
    faulty_keys = frozenset[str]()
    gaps: list[str] = []
    try:
        flow = Flow.model_validate(definition)
        _attach(outline.top, flow.steps)
    except ValidationError:
        unfinished = list(islice(gaps_in_form(definition.get("input"), ("input",)), MAX_FAULTS))
        for gap in unfinished:
            collector.add(
                "invalid", None, gap.at, f"A condition in the start form is not finished. {gap.advice}"
            )
        gaps += [gap.at for gap in unfinished]
        definition = filled(definition, unfinished)
        faulty_keys = _read_settings(definition, collector)
        for node in outline.nodes:
            gaps += _fill_gaps(node, collector)
            _read_step(node, collector)
    for node in outline.too_deep:
        node.step = None
        node.block.uncertain = True
        message = f"{node.title} lies too deep: steps may hold steps up to {MAX_BODY_DEPTH} levels down."
        collector.add("invalid", node, "", message)
    check_links(outline, collector)
    return Shape(
        outline=outline,
        faults=collector.faults,
        flow=None if collector.faults else flow,
        settings={key: value for key, value in definition.items() if key not in faulty_keys},
        faulty_keys=faulty_keys,
        gaps=frozenset(gaps),
    )


def _refusal(definition: Json) -> tuple[str, str] | None:
    if type(definition) is not dict:
        return "", "A flow must be a group of settings: a JSON object with an id, a name and steps."
    level: list[Json] = [definition]
    values = 0
    for _ in range(MAX_JSON_DEPTH):
        if (values := values + sum(map(len, level))) > MAX_VALUES_IN_FLOW:
            return "", f"The flow holds more than {MAX_VALUES_IN_FLOW:,} values, which is the limit."
        level = [
            part
            for holder in level
            for part in (holder.values() if type(holder) is dict else holder)
            if type(part) is dict or type(part) is list
        ]
        if not level:
            return None
    return "", f"The flow is nested more than {MAX_JSON_DEPTH} levels deep."


def _attach(block: Block, steps: list[Step]) -> None:
    for node, step in zip(block.nodes, steps, strict=True):
        node.step = step
        if isinstance(step, LoopStep | MapStep | ParallelStep) and node.bodies:
            holders = step.branches if isinstance(step, ParallelStep) else [step]
            for inner, holder in zip(node.bodies, holders, strict=True):
                _attach(inner, holder.steps)


def _without_bodies(holder: Json) -> Json:
    """Each step is read by itself, so that a fault inside a body does not spoil what holds it."""
    return {**holder, "steps": _STAND_IN} if as_list(as_object(holder).get("steps")) else holder


def _read_settings(definition: JsonObject, collector: FaultCollector) -> frozenset[str]:
    try:
        Flow.model_validate(_without_bodies(definition))
    except ValidationError as error:
        if (errors := report_errors(error, Flow, definition, None, collector)) is None:
            return frozenset(definition)
        return frozenset(str(details["loc"][0]) for details in errors if details["loc"])
    return frozenset()


def _fill_gaps(node: Node, collector: FaultCollector) -> list[str]:
    gaps = list(islice(gaps_in(node), MAX_FAULTS))
    for gap in gaps:
        collector.add("invalid", node, gap.at, f"{node.title}: {gap.advice}")
    node.raw = filled(node.raw, gaps)
    return [node.at + gap.at for gap in gaps]


def _read_step(node: Node, collector: FaultCollector) -> None:
    if node.kind is None:
        node.block.uncertain = True
        if node.raw.get("kind") is not None:
            rule = one_of(node.raw["kind"], list(STEP_MODELS), collector)
            collector.add("invalid", node, "/kind", f"The kind of {node.title} {rule}")
        elif node.raw:
            collector.add("invalid", node, "/kind", f"{node.title} needs a kind.")
        else:
            collector.add("invalid", node, "", "A step must be a group of settings with a name and a kind.")
        return
    raw = _without_bodies(node.raw)
    if branches := as_list(raw.get("branches")):
        raw = {**raw, "branches": [_without_bodies(branch) for branch in branches]}
    try:
        node.step = STEP_MODELS[node.kind].model_validate(raw)
    except ValidationError as error:
        errors = report_errors(error, STEP_MODELS[node.kind], raw, node, collector)
        if errors is None or any(
            details["type"] == "extra_forbidden" or not _ROUTING.isdisjoint(details["loc"][-1:])
            for details in errors
        ):
            node.block.uncertain = True
