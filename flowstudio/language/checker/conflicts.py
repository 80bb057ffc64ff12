"""Work that runs side by side shares no assigned key, no memory and no ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import Block, Node, Outline, within
from flowstudio.language.checker.wording import quoted
from flowstudio.language.labels import humanize
from flowstudio.language.steps import AgentStep, MapStep


class Claim(NamedTuple):
    shared: tuple[str, ...]
    node: Node
    at: str
    action: str


def check_conflicts(outline: Outline, collector: FaultCollector) -> None:
    for node in outline.nodes:
        if node.kind == "parallel":
            _check_branches(node, collector)
        elif isinstance(node.step, MapStep) and node.step.concurrency > 1 and node.bodies:
            for claim in _conversations(node.bodies[0], node):
                message = f"{node.title} works on several items at once, so they would all {claim.action} in"
                collector.add("conflict", claim.node, claim.at, f"{message} {claim.node.title}.")


def _check_branches(owner: Node, collector: FaultCollector) -> None:
    earlier: dict[tuple[str, ...], Node] = {}
    for body in owner.bodies:
        claims = [*_keys(body), *_conversations(body, owner)]
        for claim in claims:
            if other := earlier.get(claim.shared):
                message = (
                    f"{other.title} and {claim.node.title} run at the same time, and both {claim.action}."
                )
                collector.add("conflict", claim.node, claim.at, message)
        for claim in claims:
            earlier.setdefault(claim.shared, claim.node)


def _keys(body: Block) -> Iterator[Claim]:
    for node in within(body, maps=False):
        kept = None if node.kind in ("branch", "done") else node.assign_to
        places = {
            "/assignTo": kept,
            "/detailsTo": node.details_to,
            "/onFailure/assignTo": node.failure_assign_to,
        }
        for at, key in places.items():
            if key is not None:
                yield Claim(("key", key), node, at, f"set {quoted(humanize(key))}")


def _conversations(body: Block, owner: Node) -> Iterator[Claim]:
    """The memories and ledgers that the body uses, and that outlive it."""
    outside = {outer.name for outer in owner.enclosing()}
    for node in within(body):
        if not isinstance(step := node.step, AgentStep):
            continue
        if step.memory is not None and (step.memory == "flow" or step.memory in outside):
            for agent in step.among or [step.agent_id or ""]:
                action = f"add to one conversation with the agent {quoted(agent)}"
                yield Claim(("memory", step.memory, agent), node, "/memory", action)
        if step.verdict is not None and step.verdict in outside:
            yield Claim(("ledger", step.verdict), node, "/verdict", "change one list of open remarks")
