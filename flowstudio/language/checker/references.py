"""Checks that the tools, agents, teams, flows and steps which a step names are there."""

from collections.abc import Collection, Container

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import Node, Outline
from flowstudio.language.checker.wording import quoted
from flowstudio.language.faults import ErrorCode
from flowstudio.language.steps import (
    AgentStep,
    BranchStep,
    CheckpointStep,
    LoopStep,
    MapStep,
    SubflowStep,
    TeamStep,
    ToolStep,
)


def absence(noun: str, name: str, known: Collection[str], collector: FaultCollector) -> str:
    why = "there is no such tool" if noun == "tool" else f"no such {noun} is published"
    return f"uses the {noun} {quoted(name)}, but {why}.{collector.hint(name, known)}"


class References:
    def __init__(
        self, outline: Outline, catalog: Catalog, flows: Container[str], collector: FaultCollector
    ) -> None:
        self._outline = outline
        self._catalog = catalog
        self._flows = flows
        self._collector = collector
        self._steps = {node.name: node for node in outline.nodes}

    def check(self) -> None:
        catalog = self._catalog
        for node in self._outline.nodes:
            match step := node.step:
                case ToolStep():
                    self._known(step.tool, catalog.tools, "unknown-tool", node, "/tool")
                case TeamStep():
                    self._known(step.team_id, catalog.teams, "unknown-team", node, "/teamId")
                case SubflowStep() if step.flow_id not in self._flows:
                    self._known(step.flow_id, catalog.flows, "unknown-flow", node, "/flowId")
                case BranchStep() if step.agent_id is not None:
                    self._known(step.agent_id, catalog.agents, "unknown-agent", node, "/agentId")
                case AgentStep():
                    self._agent(step, node)
                case CheckpointStep():
                    self._answerers(step, node)

    def _known(self, name: str, known: Collection[str], code: ErrorCode, node: Node, at: str) -> None:
        if name not in known:
            complaint = absence(code.removeprefix("unknown-"), name, known, self._collector)
            self._collector.add(code, node, at, f"{node.title} {complaint}")

    def _agent(self, step: AgentStep, node: Node) -> None:
        agents = {f"/among/{number}": name for number, name in enumerate(step.among or ())}
        for at, name in ({"/agentId": step.agent_id} if step.agent_id else agents).items():
            self._known(name, self._catalog.agents, "unknown-agent", node, at)
        if step.memory not in (None, "flow"):
            self._scope(step.memory or "", node, "/memory", "keeps its memory for")
        if step.verdict is not None:
            scope = self._scope(step.verdict, node, "/verdict", "gives its verdict to")
            if scope and isinstance(scope.step, LoopStep | MapStep) and not scope.step.ledger:
                message = (
                    f"{node.title} gives its verdict to {scope.title}, which keeps no list of open remarks."
                )
                self._collector.add("invalid", node, "/verdict", message)

    def _scope(self, name: str, node: Node, at: str, verb: str) -> Node | None:
        scope = self._step(name, node, at, verb)
        if scope and (scope.kind == "parallel" or scope not in node.enclosing()):
            rule = "which is not a “Repeat until” or “For each” that holds it"
            self._collector.add("invalid", node, at, f"{node.title} {verb} {scope.title}, {rule}.")
            return None
        return scope

    def _answerers(self, step: CheckpointStep, node: Node) -> None:
        verb = "leaves out whoever answered"
        for number, name in enumerate(step.exclude_answerers_of or ()):
            at = f"/excludeAnswerersOf/{number}"
            other = self._step(name, node, at, verb)
            if other and other.kind not in ("checkpoint", None):
                message = f"{node.title} {verb} {other.title}, but that step asks no person."
                self._collector.add("invalid", node, at, message)

    def _step(self, name: str, node: Node, at: str, verb: str) -> Node | None:
        if name not in self._steps:
            hint = self._collector.hint(name, self._steps)
            message = f"{node.title} {verb} {quoted(name)}, but there is no such step.{hint}"
            self._collector.add("unknown-step", node, at, message)
        return self._steps.get(name)
