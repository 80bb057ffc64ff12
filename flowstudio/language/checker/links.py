"""Step names are unique, and every link leads to a step of its own body."""

from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import Block, Node, Outline
from flowstudio.language.checker.wording import quoted


def check_links(outline: Outline, collector: FaultCollector) -> None:
    everywhere: dict[str, Node] = {}
    for node in outline.nodes:
        if node.name and (first := everywhere.setdefault(node.name, node)) is not node:
            first.block.uncertain = node.block.uncertain = True
            message = f"Two steps are named {quoted(node.name)}. Give each a name of its own."
            collector.add("duplicate-name", node, "/name", message)

    def lead(block: Block, target: str, node: Node | None, at: str, opening: str) -> None:
        if target in block.by_name:
            return
        block.uncertain = True
        if other := everywhere.get(target):
            message = f"{opening} {other.title}, which is {_elsewhere(other, block)}."
        else:
            hint = collector.hint(target, block.by_name)
            message = f"{opening} {quoted(target)}, but there is no such step.{hint}"
        collector.add("unknown-step", node, at, message)

    for block in outline.blocks:
        owner = block.owner
        if block.start is None:
            block.uncertain = True
        elif block.nodes and all(node.name for node in block.nodes):
            at = block.at.removeprefix(owner.at) if owner else ""
            lead(
                block, block.start, owner, f"{at}/start", f"{owner.title if owner else 'The flow'} starts at"
            )
        named = all(node.name for node in block.nodes)
        for node in block.nodes:
            for link in node.links() if named else ():
                if link.target not in block.by_name:
                    lead(block, link.target, node, link.at, f"{node.title} leads to")
            if len(node.bodies) > 1:
                _check_branch_names(node, collector)


def _elsewhere(other: Node, block: Block) -> str:
    if other.block.owner and other.block.owner is block.owner:
        return "in another branch. A route must stay in its own branch"
    if block.owner and block.owner not in other.enclosing():
        return f"outside {block.owner.title}. A route must stay inside it"
    inside = other.block.owner.title if other.block.owner else "another step"
    return f"inside {inside}. A route cannot enter it half way"


def _check_branch_names(node: Node, collector: FaultCollector) -> None:
    seen = set()
    for number, body in enumerate(node.bodies):
        if body.name and body.name in seen:
            message = f"{node.title} has two branches named {quoted(body.name)}."
            collector.add("duplicate-name", node, f"/branches/{number}/name", message)
        seen.add(body.name)
