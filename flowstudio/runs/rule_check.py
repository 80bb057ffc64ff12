"""Holds each call of a live run to the workspace's rules, in the transaction that lets it leave."""

from typing import TYPE_CHECKING

from flowstudio.engine.core.effects import Call, ToolCall, step_of
from flowstudio.engine.core.outcomes import Failed
from flowstudio.engine.rules.check import check_call, is_under_a_rule
from flowstudio.language.rules import only_reads
from flowstudio.runs.handlers import on_rules_changed

if TYPE_CHECKING:
    from flowstudio.runs.runner import OpenRun

CALL_APPROVED, CALL_REFUSED = "run.call-approved", "run.call-refused"


def refusal(run: "OpenRun", call: Call) -> Failed | None:
    """None if the call may leave. Its approvals are then spent, and recorded."""
    if not isinstance(call, ToolCall):
        return None
    tool = run.flow.tools.get(call.tool)
    if tool and only_reads(tool, call.input):
        return None
    if run.row.revision == 0:  # a new run has only what its starter's login said of the rules
        run.read_rules_again()
    if not (book := run.rules).rules:
        return None
    if run.head.rules_stamp != run.rules_stamp and is_under_a_rule(run.flow, run.execution, call, book):
        for catch_up in on_rules_changed:
            catch_up(run)
        run.head.rules_stamp = run.rules_stamp
    checked = check_call(run.flow, run.execution, call, book)
    if checked is None or isinstance(checked, Failed):
        return checked
    run.apply(checked)
    for event in checked.events:
        if event["type"] == "call-approved":
            run.audit(
                CALL_APPROVED, actor=None, label=step_of(run.flow, call).screen_title, rules=event["rules"]
            )
    return None
