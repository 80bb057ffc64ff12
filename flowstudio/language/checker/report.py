"""The checker's two entrances."""

from dataclasses import dataclass

from flowstudio.language.catalog import Catalog
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.shape import read_shape
from flowstudio.language.faults import Fault, FaultsError
from flowstudio.language.steps import SubflowStep, every_step
from flowstudio.language.values import Json


@dataclass(frozen=True)
class Report:
    faults: list[Fault]
    flow: CheckedFlow | None


def check(definition: Json, catalog: Catalog) -> Report:
    try:
        return Report([], admit(definition, catalog))
    except FaultsError as error:
        return Report(error.faults, None)


def admit(definition: Json, catalog: Catalog) -> CheckedFlow:
    called: dict[str, CheckedFlow] = {}

    def one(source: Json) -> CheckedFlow:
        shape = read_shape(source)
        if shape.flow is None:
            raise FaultsError(shape.faults)
        steps = {step.name: step for step in every_step(shape.flow.steps)}
        return CheckedFlow(
            definition=shape.flow, steps=steps, currencies={}, called=called, tools=catalog.tools
        )

    flows = [one(definition)]
    for flow in flows:
        for step in flow.steps.values():
            if isinstance(step, SubflowStep) and step.flow_id in catalog.flows and step.flow_id not in called:
                called[step.flow_id] = one(catalog.flows[step.flow_id])
                flows.append(called[step.flow_id])
    return flows[0]
