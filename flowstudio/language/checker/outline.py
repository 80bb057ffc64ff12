"""A flow's steps and links, read from any JSON: a half-filled step keeps its place among the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from flowstudio.language.catalog import CHANGE_VALUE
from flowstudio.language.checker.wording import quoted
from flowstudio.language.labels import BODY_ENDS, KIND_TITLES, VERBS, humanize, label_of
from flowstudio.language.limits import MAX_BODY_DEPTH, MAX_CONCURRENCY, MAX_STEPS_IN_FLOW
from flowstudio.language.paths import parse_path
from flowstudio.language.steps import Step
from flowstudio.language.values import Json, JsonObject

_OR_EQUAL = {"greater-than": "at-least", "less-than": "at-most"}


class Link(NamedTuple):
    at: str  # from the step
    target: str


@dataclass(eq=False, slots=True)
class Block:
    """The steps of the flow itself, or of one body."""

    at: str
    owner: Node | None
    name: str  # a parallel branch's
    start: str | None
    nodes: list[Node] = field(default_factory=list)
    by_name: dict[str, Node] = field(default_factory=dict)
    uncertain: bool = False  # a fault of shape may hide one of its links

    @property
    def first(self) -> Node | None:
        return self.by_name.get(self.start or "")


class Node:
    """One step. `step` stays None if it has a fault of shape."""

    def __init__(self, raw: Json, at: str, block: Block) -> None:
        self.raw: JsonObject = as_object(raw)
        self.at = at
        self.block = block
        self.step: Step | None = None
        self.name = text_at(raw, "name") or ""
        self.kind = kind if (kind := text_at(raw, "kind")) in KIND_TITLES else None
        self.next = text_at(raw, "next")
        self.assign_to = text_at(raw, "assignTo")
        self.details_to = text_at(raw, "detailsTo")
        failure = self.raw.get("onFailure")
        self.action = text_at(failure, "action")
        self.failure_next = text_at(failure, "next")
        self.failure_assign_to = text_at(failure, "assignTo")
        self.bodies: list[Block] = []
        self.question: Node | None = None  # for a branch that the diagram draws as that question's exits
        self.position = ""  # such as " (after Approval)", where other steps have the same label

    @property
    def label(self) -> str:
        """What the diagram calls it."""
        label = text_at(self.raw, "label")
        owner = self.block.owner
        if self.question:
            return label or f"Exits of {self.question.label}"
        if self.kind != "done" or (label and label.strip()):
            return label_of(label, self.name)
        if outcome := text_at(self.raw, "outcome"):
            return humanize(outcome)
        return BODY_ENDS.get(owner.kind or "" if owner else "", KIND_TITLES["done"])

    @property
    def title(self) -> str:
        """How a sentence names the step."""
        return quoted(self.label + self.position) if self.label else "a step with no name"

    @property
    def carries_on(self) -> bool:
        """Whether the flow goes on when the step has failed."""
        return self.action == "skip" or (self.action == "retry" and self.failure_next is not None)

    @property
    def changes_a_value(self) -> bool:
        """The value keeps the label and the type that it had."""
        return self.kind == "tool" and self.raw.get("tool") == CHANGE_VALUE

    def choices(self) -> list[Link]:
        """A branch's cases, then its `otherwise`."""
        cases = enumerate(as_list(self.raw.get("cases")))
        links = [Link(f"/cases/{n}/next", name) for n, case in cases if (name := text_at(case, "next"))]
        if otherwise := text_at(self.raw, "otherwise"):
            links.append(Link("/otherwise", otherwise))
        return links

    def links(self) -> list[Link]:
        """Every step that it names, followed or not."""
        links = self.choices() if self.kind in ("branch", None) else []
        if self.next:
            links.append(Link("/next", self.next))
        if self.failure_next:
            links.append(Link("/onFailure/next", self.failure_next))
        return links

    def exits(self) -> list[str | None]:
        """Where a run can go from here. None ends the flow or body."""
        exits: list[str | None]
        if self.kind == "branch":
            exits = [link.target for link in self.choices()]
        else:
            exits = [None if self.kind == "done" else self.next]
        if self.carries_on:
            exits.append(self.failure_next or self.next)
        return exits

    def enclosing(self) -> Iterator[Node]:
        """The steps in whose bodies it lies, innermost first."""
        owner = self.block.owner
        while owner:
            yield owner
            owner = owner.block.owner


class Outline:
    """Stops just past the limits on steps and on branches, which is enough to refuse the flow."""

    def __init__(self, definition: Json) -> None:
        self.nodes: list[Node] = []  # in the order written, each before its bodies
        self.blocks: list[Block] = []
        self.too_deep: list[Node] = []
        self.top = self._block(definition, "", None, 0)
        for node in self.nodes:
            if node.kind == "checkpoint" and (exits := _exits_of(node)):
                exits.question = node
        self._tell_namesakes_apart()

    def _tell_namesakes_apart(self) -> None:
        counts = Counter(node.label for node in self.nodes)
        if len(counts) == len(self.nodes):
            return
        arrivals = [(self.top.first, "after Start")]
        for node in self.nodes:
            arrivals += [(body.first, f"inside {node.label}") for body in node.bodies]
            after = f"after {(node.question or node).label}"
            arrivals += [(node.block.by_name.get(link.target), after) for link in node.links()]
        for target, words in reversed(arrivals):
            if target and counts[target.label] > 1:
                target.position = f" ({words})"

    @property
    def too_long(self) -> bool:
        """Every body needs a step, so an empty one counts as one."""
        return len(self.nodes) > MAX_STEPS_IN_FLOW or len(self.blocks) > MAX_STEPS_IN_FLOW + 1

    def _block(self, holder: Json, at: str, owner: Node | None, depth: int) -> Block:
        block = Block(at, owner, text_at(holder, "name") or "", text_at(holder, "start"))
        self.blocks.append(block)
        for number, raw in enumerate(as_list(as_object(holder).get("steps"))):
            if self.too_long:
                break
            node = Node(raw, f"{at}/steps/{number}", block)
            self.nodes.append(node)
            block.nodes.append(node)
            if node.name:
                block.by_name.setdefault(node.name, node)
            holders = _holders(node)
            if holders and depth == MAX_BODY_DEPTH:
                self.too_deep.append(node)
            else:
                node.bodies = [self._block(inner, node.at + to, node, depth + 1) for to, inner in holders]
        return block


def _exits_of(question: Node) -> Node | None:
    """The branch after a question that tests nothing but its answer."""
    branch = question.block.by_name.get(question.next or "")
    if not branch or branch.kind != "branch" or not (question.raw.get("options") or question.raw.get("form")):
        return None
    answer = (question.assign_to,) if question.raw.get("fields") is None else (question.assign_to, "choice")
    paths = [parse_path(text_at(case, "path") or "") for case in as_list(branch.raw.get("cases"))]
    return branch if paths and all(path and path.keys == answer for path in paths) else None


def _holders(node: Node) -> list[tuple[str, Json]]:
    if node.kind in ("loop", "map") or (node.kind is None and "steps" in node.raw):
        return [("", node.raw)]
    if node.kind in ("parallel", None):
        branches = as_list(node.raw.get("branches"))[: MAX_CONCURRENCY + 1]
        return [(f"/branches/{n}", branch) for n, branch in enumerate(branches)]
    return []


def within(block: Block, *, maps: bool = True) -> Iterator[Node]:
    """The block's steps at every depth. Without `maps`, only those whose values can reach the block."""
    for node in block.nodes:
        yield node
        if maps or node.kind != "map":
            for body in node.bodies:
                yield from within(body, maps=maps)


def as_object(value: Json) -> JsonObject:
    return value if type(value) is dict else {}


def as_list(value: Json) -> list[Json]:
    return value if type(value) is list else []


def text_at(holder: Json, key: str) -> str | None:
    value = holder.get(key) if type(holder) is dict else None
    return value if type(value) is str and value else None


def comparison_of(condition: Json) -> tuple[JsonObject, str] | None:
    """A single comparison and its verb. "At least" and "at most" are stored as `any` of two."""
    condition = as_object(condition)
    if (verb := text_at(condition, "operator") or "") in VERBS:
        return condition, verb
    parts = [as_object(part) for part in as_list(condition.get("any"))]
    for order, other in (parts, parts[::-1]) if len(parts) == 2 else ():
        operator = text_at(order, "operator") or ""
        if operator in _OR_EQUAL and other == order | {"operator": "equals"}:
            return order, _OR_EQUAL[operator]
    return None
