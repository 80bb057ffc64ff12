"""A cost ceiling cannot hold a model whose price is unknown, so the two are never published together."""

from collections import defaultdict
from collections.abc import Mapping
from uuid import UUID

from pydantic import ValidationError

from flowstudio.connections import opening
from flowstudio.flows.catalog import published_reach, stored
from flowstudio.flows.outline import Ref, text_of, uses_of
from flowstudio.language.agents import Agent
from flowstudio.language.checker.graphs import forward_order
from flowstudio.language.faults import Fault, fault, pointer
from flowstudio.language.limits import MAX_NAME_LENGTH
from flowstudio.language.paths import walk
from flowstudio.language.values import JsonObject, is_number

_CEILING = ("budget", "maxCostMinorUnits")


def unpriced_model_faults(
    workspace_id: int, own: Ref, definition: JsonObject, published: Mapping[Ref, UUID]
) -> list[Fault]:
    """For the definition's own ceiling, and for that of any published flow or team that uses it."""
    if own.kind == "flow" and not any(
        ref.kind == "agent" for ref in published_reach(workspace_id, uses_of(definition))
    ):
        return []
    definitions = {ref: stored(version).definition for ref, version in published.items()} | {own: definition}
    uses = defaultdict(list, {ref: list(stored(version).uses) for ref, version in published.items()})
    uses[own] = list(uses_of(definition))
    limited = (ref for ref in (own, *sorted(published)) if is_number(walk(definitions[ref], _CEILING)))
    owner = next((ref for ref in limited if own in forward_order(ref, uses)), None)
    if owner is None:
        return []
    name = text_of(definitions[owner], "name", MAX_NAME_LENGTH)
    whose = f"this {own.kind}" if owner == own else f"the {owner.kind} “{name}”"
    at = pointer(*_CEILING) if owner == own else "/model" if own.kind == "agent" else ""
    faults = []
    for ref in sorted(forward_order(own, uses)):
        if ref.kind != "agent" or ref not in definitions:
            continue
        try:
            agent = Agent.model_validate(definitions[ref])
        except ValidationError:  # the checker reports that
            continue
        if not agent.prices and not has_list_price(workspace_id, agent.connection, agent.model):
            message = (
                f"The price of the model “{agent.model}” is not known, so the cost limit of {whose} could "
                f"not hold it back. Enter its prices on the page of the agent “{agent.name}” "
                "(0 if it is free), or remove the limit."
            )
            faults.append(fault("bad-input", at, message))
    return faults


def has_list_price(workspace_id: int, connection: str, model: str) -> bool:
    from flowstudio.agents.providers import pricing  # its lists are slow to load

    row = opening.find(workspace_id, connection)
    return pricing.is_listed(model, row.settings.get("baseUrl", "") if row else "")
