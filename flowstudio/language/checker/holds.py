"""Warns of a hold after which no route keeps it, so that it is always given back."""

from collections.abc import Iterator

from flowstudio.language.checker.call_graph import CallGraph, FlowAnalysis
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.graphs import forward_order
from flowstudio.language.checker.outline import Block, Node, text_at, within
from flowstudio.language.tables import HOLD, KEEP


def check_holds(graph: CallGraph, collector: FaultCollector) -> None:
    """Only for the flow that is being checked: what a called flow holds, its caller may keep."""
    root = graph.root
    if not (holding := _steps_with(HOLD, graph)):
        return
    keeping = _steps_with(KEEP, graph)
    kept_later = {block: _before(keeping, block, root) for block in root.shape.outline.blocks}
    for node in root.shape.outline.nodes:
        if node in holding and node not in keeping and not _is_kept(node, keeping, kept_later):
            message = (
                f"{node.title} sets an amount aside, but no route after it keeps what is held, so it is "
                "always given back. Add “Keep what is held” where the request is granted."
            )
            collector.add("hold-not-kept", node, "", message)


def _steps_with(tool: str, graph: CallGraph) -> set[Node]:
    """Those that use the tool themselves, through an agent, or in a flow that they call."""
    agents = graph.catalog.agents
    found = set()
    for analysis in graph.members:
        for node in analysis.shape.outline.nodes:
            agent = agents.get(text_at(node.raw, "agentId") or "") if node.kind == "agent" else None
            if node.raw.get("tool") == tool or (agent and tool in (agent.tools or ())):
                found.add(node)
    while found and (callers := set(_callers(found, graph)) - found):
        found |= callers
    return found


def _callers(steps: set[Node], graph: CallGraph) -> Iterator[Node]:
    flows = {flow for flow in graph.members if not steps.isdisjoint(flow.shape.outline.nodes)}
    return (node for flow in graph.members for node, callee in flow.calls.items() if callee in flows)


def _before(keeping: set[Node], block: Block, flow: FlowAnalysis) -> set[Node | None]:
    """The block's steps from which a route leads to one that keeps. None stands for all of those."""
    sources: dict[Node | None, list[Node | None]] = {None: [], **{node: [] for node in block.nodes}}
    for node, successors in flow.routes[block].successors.items():
        for successor in successors:
            sources[None if _keeps(successor, keeping) else successor].append(node)
    return set(forward_order(None, sources))


def _keeps(node: Node, keeping: set[Node]) -> bool:
    return node in keeping or any(inner in keeping for body in node.bodies for inner in within(body))


def _is_kept(hold: Node, keeping: set[Node], kept_later: dict[Block, set[Node | None]]) -> bool:
    for node in (hold, *hold.enclosing()):
        # Another round, item or branch of a step around it may keep it too.
        if node.block.uncertain or node in kept_later[node.block] or _keeps(node, keeping):
            return True
    return False
