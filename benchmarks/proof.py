"""How long checking and proving a flow under ten rules takes, in CPU time. Run: python benchmarks/proof.py"""

import argparse
import gc
import statistics
import time
from collections.abc import Callable
from functools import partial

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.language.paths import PATHS
from flowstudio.language.proof.safeguards import safeguards
from flowstudio.language.rules import Rule, Target
from flowstudio.language.templates import TEMPLATES
from flowstudio.language.values import JsonObject
from flowstudio.tools.registry import signatures

TIERS = range(10)
OTHER_FIELDS = 20
Steps = list[JsonObject]


def over(path: str, limit: int) -> JsonObject:
    return {"path": path, "operator": "greater-than", "value": limit}


def rule(tier: int) -> Rule:
    written = {
        "name": f"Tier {tier}",
        "when": over("$.json.amount", 500 * (tier + 1)),
        "approvers": {"groups": [f"Group {tier}"]},
        "shown": ["$.json.amount", "$.json.iban"],
    }
    return Rule.model_validate(written)


def branch(name: str, condition: JsonObject, holds: str, otherwise: str) -> JsonObject:
    return {"name": name, "kind": "branch", "cases": [condition | {"next": holds}], "otherwise": otherwise}


def keep(name: str, value: object, key: str, to: str, **keys: object) -> JsonObject:
    return {
        "name": name,
        "kind": "tool",
        "tool": "data.set",
        "input": value,
        "assignTo": key,
        "next": to,
        **keys,
    }


def payment(name: str, to: str, refused: str = "end") -> Steps:
    """Ten tiers of approval and then the call: 31 steps."""
    steps: Steps = []
    for tier in TIERS:
        ask, following = (
            f"{name} ask {tier}",
            f"{name} tier {tier + 1}" if tier + 1 in TIERS else f"{name} pay",
        )
        card = {"question": "Pay {{$.amount}}?", "options": ["Approve", "Reject"], "reads": ["$.iban"]}
        people = {"assignees": {"groups": [f"Group {tier}"]}, "excludeStarter": True}
        approved = {"path": f"$.{ask}", "operator": "equals", "value": "Approve"}
        steps += [
            branch(
                f"{name} tier {tier}" if tier else name,
                over("$.amount", 500 * (tier + 1)),
                ask,
                f"{name} pay",
            ),
            {"name": ask, "kind": "checkpoint", **card, **people, "assignTo": ask, "next": f"{ask} exits"},
            branch(f"{ask} exits", approved, following, refused),
        ]
    sent = {"amount": "{{$.amount}}", "iban": "{{$.iban}}"}
    given = {"connection": "bank", "method": "POST", "url": "payments", "json": sent}
    return [
        *steps,
        {"name": f"{name} pay", "kind": "tool", "tool": "http.request", "input": given, "next": to},
    ]


def revised_payment(name: str, to: str) -> Steps:
    """A refusal leads to a new amount, and back to the first tier."""
    fields = [{"name": "amount", "type": "number", "currency": "EUR"}]
    form = {"kind": "checkpoint", "question": "How much?", "fields": fields, "assignTo": f"{name} new"}
    return [
        *payment(name, to, f"{name} revise"),
        {"name": f"{name} revise", **form, "next": f"{name} change"},
        keep(f"{name} change", f"{{{{$.{name} new.amount}}}}", "amount", name),
    ]


def decision(name: str, to: str) -> Steps:
    """It has nothing to do with the payment, but looks at values that other decisions look at too."""
    number = int(name[1:])
    both = [over(f"$.other {(number * step) % OTHER_FIELDS}", number) for step in (1, 7)]
    return [
        branch(name, {"all": both}, f"{name} note", to),
        keep(f"{name} note", {"text": f"Noted for {{{{$.iban}}}} at {name}"}, f"{name} noted", to),
    ]


def repeated(block: Callable[[str, str], Steps], size: int, last: Steps) -> Steps:
    count = max((size - len(last)) // len(block("s0", "s1")), 1)
    names = [*(f"s{number}" for number in range(count)), last[0]["name"] if last else "end"]
    return [*(step for number in range(count) for step in block(names[number], names[number + 1])), *last]


def tangled(size: int) -> Steps:
    """Each of twenty values that are sent may be replaced, which makes a million ways to the call."""

    def replacing(name: str, to: str) -> Steps:
        key = f"other {int(name[1:]) % OTHER_FIELDS}"
        return [
            keep(
                name,
                {"copy": "{{$.amount}}"},
                key,
                to,
                skipIf={"path": "$.iban", "operator": "contains", "value": name},
            )
        ]

    last = payment("last", "end")
    last[-1]["input"]["json"]["iban"] = {f"n{n}": f"{{{{$.other {n}}}}}" for n in range(OTHER_FIELDS)}
    return repeated(replacing, size, last)


SHAPES: dict[str, Callable[[int], Steps]] = {
    "payments with ten tiers": lambda size: repeated(payment, size, []),
    "the same, each in a cycle": lambda size: repeated(revised_payment, size, []),
    "decisions, then a payment": lambda size: repeated(decision, size, payment("last", "end")),
    "too tangled, so refused": tangled,
}


def flow(steps: Steps) -> JsonObject:
    numbers = ["amount", *(f"other {number}" for number in range(OTHER_FIELDS))]
    fields = [{"name": name, "type": "number", "currency": "EUR"} for name in numbers]
    return {
        "id": "long",
        "name": "Long",
        "strict": True,
        "input": [*fields, {"name": "iban", "type": "text"}],
        "start": steps[0]["name"],
        "steps": [*steps, {"name": "end", "kind": "done"}],
        "budget": {"maxSteps": 100_000},
    }


def milliseconds(work: Callable[[], object]) -> float:
    PATHS.clear()
    TEMPLATES.clear()
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000


def time_check(definition: JsonObject, catalog: Catalog, rounds: int, *, is_refused: bool) -> float:
    def work() -> None:
        errors = [fault.message for fault in check(definition, catalog).faults if fault.severity == "error"]
        assert bool(errors) == is_refused, errors[:1]
        assert all("too many different routes" in error for error in errors), errors[0]

    return statistics.median(milliseconds(work) for _ in range(rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, nargs="+", default=[500, 5_000])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    plain = Catalog(tools=signatures())
    ruled = Catalog(tools=signatures(), rules={Target("connection", "bank"): [*map(rule, TIERS)]})
    gc.freeze()
    gc.set_threshold(10_000)  # as in the server
    print(f"{'shape':28}{'steps':>7}{'check ms':>10}{'and proof ms':>14}{'safeguards ms':>15}")
    for name, steps in SHAPES.items():
        for size in options.steps:
            definition = flow(steps(size))
            checked = time_check(definition, plain, options.rounds, is_refused=False)
            proved = time_check(definition, ruled, options.rounds, is_refused=steps is tangled)
            said = milliseconds(partial(safeguards, definition, plain))
            print(f"{name:28}{len(definition['steps']):7}{checked:10.0f}{proved:14.0f}{said:15.0f}")


if __name__ == "__main__":
    main()
