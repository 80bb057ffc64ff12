"""How long the checker takes, in CPU time. Run: python benchmarks/checker.py"""

import statistics
import time
import tracemalloc
from collections.abc import Callable

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.language.paths import PATHS
from flowstudio.language.templates import TEMPLATES
from flowstudio.language.values import JsonObject
from flowstudio.tools.registry import signatures

# Where a branch at step n may jump to, besides the next step.
SHAPES: dict[str, Callable[[int], int] | None] = {
    "chain": None,
    "branches": lambda n: n + 2,
    "cycles to the start": lambda n: 0,
    "overlapping cycles": lambda n: max(0, n - 7),
}


def flow(size: int, jump: Callable[[int], int] | None) -> JsonObject:
    """Each step assigns its own key and reads an earlier one. With `jump`, every fourth is a branch."""
    steps: list[JsonObject] = []
    for n in range(size):
        step: JsonObject = {"name": f"s{n}", "next": f"s{n + 1}"}
        source = f"$.v{(n - 2) // 4 * 4 + 1}.amount" if n > 1 else "$.amount"
        if jump and n % 4 == 3:
            case = {"path": source, "operator": "greater-than", "value": n, "next": f"s{min(jump(n), size)}"}
            step |= {"kind": "branch", "cases": [case], "otherwise": step.pop("next")}
        elif n % 2:
            values = {"amount": f"{{{{{source}}}}}", "note": f"Step {n} for {{{{$.who}}}}"}
            step |= {"kind": "tool", "tool": "data.set", "input": values, "assignTo": f"v{n}"}
        else:
            question = f"Is {{{{{source}}}}} right for {{{{$.who}}}}?"
            step |= {
                "kind": "checkpoint",
                "question": question,
                "options": ["yes", "no"],
                "assignTo": f"v{n}",
            }
        steps.append(step)
    return {
        "id": "long",
        "name": "Long",
        "input": [{"name": "amount", "type": "number", "currency": "EUR"}, {"name": "who", "type": "text"}],
        "start": "s0",
        "steps": [*steps, {"name": f"s{size}", "kind": "done"}],
        "budget": {"maxSteps": 100_000},
    }


def timed(definition: JsonObject, catalog: Catalog, *, with_reach: bool) -> float:
    PATHS.clear()
    TEMPLATES.clear()
    began = time.process_time()
    report = check(definition, catalog)
    if with_reach:
        report.reach.model_dump_json()
    spent = time.process_time() - began
    assert not report.faults, report.faults[0]
    return spent * 1000


def main() -> None:
    catalog = Catalog(tools=signatures())
    print(f"{'shape':22}{'steps':>7}{'check ms':>10}{'µs a step':>11}{'with reach ms':>15}{'peak MB':>9}")
    for name, jump in SHAPES.items():
        for size, rounds in ((500, 9), (10_000, 3)):
            definition = flow(size, jump)
            alone, with_reach = (
                statistics.median(timed(definition, catalog, with_reach=both) for _ in range(rounds))
                for both in (False, True)
            )
            tracemalloc.start()
            check(definition, catalog)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"{name:22}{size:7}{alone:10.0f}{alone * 1000 / size:11.0f}{with_reach:15.0f}{peak:9.0f}")


if __name__ == "__main__":
    main()
