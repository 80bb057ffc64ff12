"""A request that is sent back starts again from the top, so nothing may have been changed by then."""

from collections.abc import Iterator

from flowstudio.language.checker.call_graph import CallGraph, FlowAnalysis
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import Block, Node
from flowstudio.language.rules import MESSAGES, only_reads
from flowstudio.language.steps import AgentStep, CheckpointStep, LoopStep, MapStep, TeamStep, ToolStep

# A message that goes out twice does no harm, and a hold gives itself back.
_HARMLESS = (*MESSAGES, "rows.hold")


def check_sending_back(analysis: FlowAnalysis, graph: CallGraph, collector: FaultCollector) -> None:
    if any(_sends_back(node) for member in graph.members for node in member.shape.outline.nodes):
        _Order(analysis, graph, collector).check(analysis.shape.outline.top, None)


def _sends_back(node: Node) -> bool:
    return isinstance(node.step, CheckpointStep) and node.step.send_back


class _Order:
    def __init__(self, analysis: FlowAnalysis, graph: CallGraph, collector: FaultCollector) -> None:
        self._analysis = analysis
        self._catalog = graph.catalog
        self._collector = collector

    def check(self, block: Block, around: Node | None) -> None:
        """`around` is a step that may change something before the block starts, or while it runs."""
        routes = self._analysis.routes[block]
        before: dict[Node, Node] = {}
        for source in filter(self._may_change, routes.reached):
            pending = list(routes.successors[source])
            while pending:
                if (node := pending.pop()) not in before:
                    before[node] = source
                    pending += routes.successors[node]
        for node in routes.reached:
            change = around or before.get(node)
            if change:
                self._report(node, change)
            changes = {body: self._first_change(body) for body in node.bodies}
            for body in node.bodies:
                # Another branch runs beside this one, and another pass or item before it.
                others = (found for other, found in changes.items() if other is not body or _repeats(node))
                self.check(body, change or next(filter(None, others), None))

    def _report(self, node: Node, change: Node) -> None:
        why = f"but {change.title} may have changed something by then, and would do so again."
        if _sends_back(node):
            advice = f"Move {change.title} after it, or turn sending back off."
            message = f"{node.title} can send the request back, {why} {advice}"
            self._collector.add("sent-back-after-change", node, "/sendBack", message)
        elif node in self._analysis.calls and any(map(_sends_back, _work_of(node, self._analysis))):
            message = f"{node.title} runs a flow that can send the request back, {why}"
            self._collector.add("sent-back-after-change", node, "/flowId", message)

    def _first_change(self, block: Block) -> Node | None:
        return next(filter(self._may_change, self._analysis.routes[block].reached), None)

    def _may_change(self, node: Node) -> bool:
        return any(map(self._changes_itself, _work_of(node, self._analysis)))

    def _changes_itself(self, node: Node) -> bool:
        tools, agents, teams = self._catalog.tools, self._catalog.agents, self._catalog.teams
        match step := node.step:
            case ToolStep():
                names = [step.tool]
            case AgentStep():
                chosen = (agents.get(name) for name in step.among or [step.agent_id or ""])
                names = [name for agent in chosen if agent for name in agent.tools]
            case TeamStep() if step.team_id in teams:
                members = (member for member in teams[step.team_id].members if member.agent_id in agents)
                names = [name for member in members for name in member.tools_from(agents[member.agent_id])]
            case _:
                return False
        given = step.input if isinstance(step, ToolStep) else None  # an agent may send anything
        return any(
            name in tools and name not in _HARMLESS and not only_reads(tools[name], given) for name in names
        )


def _repeats(node: Node) -> bool:
    return isinstance(node.step, LoopStep | MapStep) and node.step.max > 1


def _work_of(node: Node, analysis: FlowAnalysis) -> Iterator[Node]:
    """The step, and each that a run can reach inside it, in bodies and in called flows."""
    pending = [(node, analysis)]
    seen = set[FlowAnalysis]()
    while pending:
        node, analysis = pending.pop()
        yield node
        blocks = [(body, analysis) for body in node.bodies]
        if (called := analysis.calls.get(node)) and called not in seen:
            seen.add(called)
            blocks.append((called.shape.outline.top, called))
        pending += [(inner, owner) for block, owner in blocks for inner in owner.routes[block].reached]
