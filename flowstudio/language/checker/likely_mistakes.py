"""Settings that the language allows, but that an author can hardly have meant.

A run keeps its version, so a mistake that shows only after the approvals cannot be mended for runs under way.
"""

from collections.abc import Iterator, Mapping

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import Node, Outline
from flowstudio.language.steps import CheckpointStep, DoneStep, ToolStep


def check_likely_mistakes(
    outline: Outline, tools: Mapping[str, ToolSignature], keys_read: set[str], collector: FaultCollector
) -> None:
    for node in outline.nodes:
        mistakes = []
        match step := node.step:
            case CheckpointStep():
                mistakes = [*_mistimed(step), *_idle_within(step), *_ignored_answer(step, node, keys_read)]
            case ToolStep(input=dict(given)) if step.tool in tools:
                mistakes = [(f"/input/{key}", advice) for key, advice in tools[step.tool].warnings(given)]
        for at, advice in mistakes:
            collector.add("likely-mistake", node, at, f"{node.title}: {advice}")


def _mistimed(step: CheckpointStep) -> Iterator[tuple[str, str]]:
    escalation = step.escalate
    for at, after_ms, verb in (
        ("/remindAfterMs", step.remind_after_ms, "reminded"),
        ("/escalate/afterMs", escalation.after_ms if escalation else None, "added"),
    ):
        if after_ms is not None and step.timeout_ms is not None and after_ms >= step.timeout_ms:
            yield at, f"The deadline comes first, so nobody is {verb}."
    if escalation and not escalation.assignees.names_anyone:
        yield "/escalate/assignees", "Choose who else is asked."


def _idle_within(step: CheckpointStep) -> Iterator[tuple[str, str]]:
    for at, assignees in step.all_assignees.items():
        if assignees.within and assignees.from_ is None:
            yield f"{at}/within", "These groups limit only people who are named in a value, and none is."


def _ignored_answer(step: CheckpointStep, node: Node, keys_read: set[str]) -> Iterator[tuple[str, str]]:
    """A Finish inside a body ends only that pass through it, so a "Reject" there stops nothing by itself."""
    owner = node.block.owner
    # Going on to the next item is what a for-each is for.
    if not owner or owner.kind == "map" or not (step.form or len(step.options or ()) > 1):
        return
    after = owner.block.by_name.get(owner.next or "")
    if not after or (isinstance(after.step, DoneStep) and after.step.outcome is None):
        return
    if keys_read.isdisjoint({step.assign_to, step.details_to, owner.assign_to}):
        advice = "Add a Decide there that looks at this answer."
        yield "", f"Whatever the answer is, the flow carries on after {owner.title}. {advice}"
