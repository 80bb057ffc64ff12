"""The check before each call. It goes by what the run holds, and takes nothing on trust from the proof."""

from msgspec.structs import replace

from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import ToolCall
from flowstudio.engine.core.events import Location
from flowstudio.engine.core.execution import Advance, Execution, Frame
from flowstudio.engine.core.outcomes import Failed
from flowstudio.engine.rules import coverage, ledger
from flowstudio.engine.rules.book import Demand, RuleBook
from flowstudio.engine.rules.coverage import Cover
from flowstudio.engine.rules.records import Approval, Approver, RuleKept, UsedApproval
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.wording import listed_in_full
from flowstudio.language.paths import reader, value_at
from flowstudio.language.rules import Rule, comparisons_in
from flowstudio.language.templates import spell
from flowstudio.language.values import JsonObject, is_absent

_LONGEST_VALUE = 200


def is_under_a_rule(flow: CheckedFlow, execution: Execution, call: ToolCall, book: RuleBook) -> bool:
    context = ExecutionContext(flow, execution, 0)
    frame = _waiting_for(context, call)
    return bool(frame and coverage.sending_of(context, frame, book, call.tool, call.input).demands)


def _waiting_for(context: ExecutionContext, call: ToolCall) -> Frame | None:
    frame = context.find(call.frame)
    is_waiting = frame and frame.status == "waiting" and frame.wait and frame.wait.effect == call.id
    return frame if is_waiting and context.head.ending is None else None


def check_call(
    flow: CheckedFlow, execution: Execution, call: ToolCall, book: RuleBook
) -> Advance | Failed | None:
    """Call it at the moment of sending. None if no rule applies.

    A `Failed` is the call's reply, and nothing may be sent. An `Advance` spends approvals: store it first.
    """
    context = ExecutionContext(flow, execution, 0)
    if (frame := _waiting_for(context, call)) is None:
        return Failed(call.id, "cancelled", "The call was stopped before it was sent.")
    sending = coverage.sending_of(context, frame, book, call.tool, call.input)
    if not sending.demands:
        return None
    covers, taken = coverage.find_cover(context, sending)
    if lacking := next((cover for cover in covers if cover.missing), None):
        return Failed(call.id, "unapproved", _explain(book, context.step_of(frame).screen_title, lacking))
    ledger.spend(context, sending.id, taken)
    if frame.wait and not frame.wait.is_approved:  # a call that is put off is checked again
        frame.wait = replace(frame.wait, is_approved=True)
        where: Location = {"step": frame.step, "frame": frame.location["frame"]}
        context.emit(
            {
                "type": "call-approved",
                **where,
                "key": call.key,
                "rules": [_kept(book, cover) for cover in covers],
            }
        )
    return context.finish()


def _kept(book: RuleBook, cover: Cover) -> RuleKept:
    target = cover.demand.target
    return {
        "rule": cover.demand.rule.name,
        "kind": target.kind,
        "target": target.name,
        "title": book.title_of(target),
        "values": _values(cover.demand),
        "approvals": [_used(approval, person) for approval, person in cover.approvals],
    }


def _values(demand: Demand) -> JsonObject:
    """The parts that the rule looks at. The call's own event has them in full."""
    compared = (part.path or "" for part in comparisons_in(demand.rule.when)) if demand.rule.when else ()
    found = {path: value_at(path, reader(demand.input)) for path in (*demand.rule.shown, *compared)}
    return {
        path: value if len(text := spell(value)) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
        for path, value in found.items()
        if not is_absent(value)
    }


def _used(approval: Approval, person: Approver) -> UsedApproval:
    return {"label": approval.label, "by": person.by, "onBehalfOf": person.on_behalf_of, "at": person.at}


def _explain(book: RuleBook, label: str, cover: Cover) -> str:
    target, rule, _ = cover.demand
    needs = "an approval" if rule.count == 1 else f"the approvals of {rule.count} people"
    names = [person.by for _, person in cover.approvals]
    has = f"only that of {listed_in_full(names)}" if names else "none"
    sentence = (
        f"The call was not sent. By the rule “{rule.name}” of the {target.kind} “{book.title_of(target)}”, "
        f"“{label}” needs {needs} from {approvers_in_words(rule)}, and it has {has}."
    )
    return f"{sentence} {cover.obstacle}" if cover.obstacle else sentence


def approvers_in_words(rule: Rule) -> str:
    if (named := rule.approvers) is None:
        return "any reviewer"
    manager = ["the requester’s manager"] if named.manager else []
    return listed_in_full([*(named.groups or ()), *(named.users or ()), *manager], "or")
