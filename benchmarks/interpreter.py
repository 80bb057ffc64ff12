"""Pure steps a second in the interpreter, in CPU time. Run: python -m benchmarks.interpreter"""

import statistics
import time

from benchmarks.flows import cycle
from flowstudio.engine import advance, start
from flowstudio.engine.core.execution import Execution, Part
from flowstudio.engine.core.outcomes import Elapsed
from flowstudio.language.catalog import Catalog
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker import admit
from flowstudio.tools.registry import signatures

STEPS = 100_000


def steps_a_second(flow: CheckedFlow) -> float:
    parts: dict[str, Part] = {}
    began = time.process_time()
    moved = start(flow, {"n": 1}, 0, facts={"id": "benchmark"})
    while moved.head.ending is None:
        moved.write_to(parts)
        moved = advance(flow, Execution(moved.head, parts), Elapsed(moved.effects[0].id), 0)
    assert moved.head.meter.steps == STEPS
    return STEPS / (time.process_time() - began)


if __name__ == "__main__":
    checked = admit(cycle(STEPS), Catalog(tools=signatures()))
    rates = [steps_a_second(checked) for _ in range(5)]
    print(f"{statistics.median(rates):,.0f} steps a second (median; {min(rates):,.0f} to {max(rates):,.0f})")
