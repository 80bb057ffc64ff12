"""Short ways to write paying flows for the proof, with their approvals wired as the editor wires them."""

from dataclasses import replace

from flowstudio.engine import simulate
from flowstudio.language import check, compare
from flowstudio.language.rules import Rule, Target
from tests.support.definitions import body, catalog, tool, where

BANK = Target("connection", "bank")
AMOUNT = {"name": "amount", "type": "number", "currency": "EUR"}
PAYMENT = [AMOUNT, {"name": "iban", "type": "text"}]
LINES = {"name": "lines", "type": "list", "items": {"type": "object", "fields": PAYMENT}}
FORM = [*PAYMENT, {"name": "kind", "type": "choice", "options": ["travel", "tools"]}, LINES]
LINES_SHOWN = {"reads": ["$.lines"]}
ITEM = {"amount": "{{$.item.amount}}", "iban": "{{$.item.iban}}"}


def over(amount, path="$.amount", **keys):
    return where(path, "greater-than", amount, **keys)


def rule(group="Finance", above=500, **keys):
    when = None if above is None else over(above, "$.json.amount")
    written = {"when": when, "approvers": {"groups": [group]}, "shown": ["$.json.amount", "$.json.iban"]}
    return {"name": f"{group} over {above}", **written, **keys}


def flat(steps):
    return [step for part in steps for step in (flat(part) if type(part) is list else [part])]


def steps(*parts):
    return body(*flat(parts))


def flow(*parts, id="claim", input=FORM, **keys):
    settings = {"id": id, "name": id.title(), "strict": True, "input": input, "budget": {"maxSteps": 10_000}}
    return settings | steps(*parts) | keys


def card(name="ask", group="Finance", **keys):
    asked = {"question": "Pay?", "options": ["Approve", "Reject"], "reads": ["$.amount", "$.iban"]}
    people = {"assignees": {"groups": [group]}, "excludeStarter": True}
    return {"name": name, "kind": "checkpoint", **asked, **people, "assignTo": f"{name} answer", **keys}


def approval(name="ask", group="Finance", refused=None, **keys):
    """Only “Approve” goes on to the next step. A refusal ends the flow or body, or leads to `refused`."""
    path = f"$.{name} answer" + (".choice" if "fields" in keys else "")
    cases = [where(path, "not-equals", "Approve", next=refused or f"{name} refused")]
    exits = {"name": f"{name} exits", "kind": "branch", "cases": cases, "otherwise": f"{name} approved"}
    ending = [] if refused else [{"name": f"{name} refused", "kind": "done", "outcome": "refused"}]
    return [card(name, group, **keys), exits, *ending, tool(f"{name} approved", {})]


def unless(condition, name, to):
    """Goes on to the next step if the condition holds, and otherwise jumps."""
    cases = [condition | {"next": f"{name} holds"}]
    return [{"name": name, "kind": "branch", "cases": cases, "otherwise": to}, tool(f"{name} holds", {})]


def pay(name="pay", amount="{{$.amount}}", iban="{{$.iban}}", sent=None, **keys):
    given = {
        "connection": "bank",
        "method": "POST",
        "url": "payments",
        "json": {"amount": amount, "iban": iban},
    }
    return tool(name, given | (sent or {}), "http.request", **keys)


def each(*parts, name="each", **keys):
    return {"name": name, "kind": "map", "over": "$.lines", **steps(*parts), **keys}


def together(*branches, **keys):
    bodies = [{"name": f"b{number}", **steps(branch)} for number, branch in enumerate(branches)]
    return {"name": "together", "kind": "parallel", "branches": bodies, **keys}


def runs(flow_id, given=None, name=None, **keys):
    given = {"amount": "{{$.amount}}", "iban": "{{$.iban}}"} if given is None else given
    return {"name": name or f"run {flow_id}", "kind": "subflow", "flowId": flow_id, "input": given, **keys}


def ruled(rules, *flows, **keys):
    by_target = rules if type(rules) is dict else {BANK: rules}
    parsed = {target: [*map(Rule.model_validate, own)] for target, own in by_target.items()}
    return replace(catalog(*flows), rules=parsed, **keys)


def breaches(definition, *flows, rules=None, **keys):
    """The flow must have no other error."""
    faults = check(definition, ruled(rules or [rule()], *flows, **keys)).faults
    errors = [fault for fault in faults if fault.severity == "error"]
    assert [fault.message for fault in errors if fault.code != "unapproved"] == []
    return errors


def calls_of_example(definition, fault, *flows):
    """The steps that the fault's example asks something of."""
    example = {"flow": definition, "input": fault.breach.input, "outcomes": fault.breach.outcomes}
    result = simulate(example, catalog().tools, flows={called["id"]: called for called in flows}).result
    assert result["status"] != "invalid", result["faults"]
    return [effect["step"] for effect in result["effects"]]


def weakens(before, after, *flows):
    return [sentence.text for sentence in compare(before, after, catalog(*flows)).weakens]
