"""The routes through each body: steps that none reaches, and cycles that none leaves."""

from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.graphs import components, forward_order, is_cycle
from flowstudio.language.checker.outline import Block, Node
from flowstudio.language.checker.wording import listed


class Routes:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.successors: dict[Node, list[Node]] = {}
        self.endings: set[Node] = set()
        for node in block.nodes:
            exits = node.exits()
            self.successors[node] = [block.by_name[name] for name in exits if name in block.by_name]
            if None in exits:
                self.endings.add(node)
        self.reached = forward_order(block.first, self.successors) if block.first else []
        reached = set(self.reached)
        self.unreached = [node for node in block.nodes if node not in reached]
        self.components = components(self.reached, self.successors)

    def check(self, collector: FaultCollector) -> None:
        if self.block.uncertain:
            return
        for node in self.unreached:
            collector.add("unreachable", node, "", f"Nothing leads to {node.title}, so it never runs.")
        for component in self.components:
            if is_cycle(component, self.successors) and self._is_closed(component):
                members = [component[0], *component[:0:-1]]
                verb = "lead only to each other" if len(members) > 1 else "leads only to itself"
                titles = listed([member.title for member in members])
                collector.add("endless", members[0], "", f"{titles} {verb}, so the run has no way out.")

    def _is_closed(self, component: list[Node]) -> bool:
        members = set(component)
        return members.isdisjoint(self.endings) and all(
            members.issuperset(self.successors[member]) for member in component
        )
