"""Run: python -m benchmarks.faults --setup embedded|scaled [--runs 2000] [--kills 50] [--seed 1]"""

import argparse
import shutil
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.faults.ledger import Ledger
from benchmarks.faults.strikes import STRIKES
from benchmarks.faults.trial import SMALLEST_WAVE, Plan, hold_trial, schedule
from benchmarks.faults.verdicts import bites_by_kind, broken_promises, is_doubt, late_promises, resumptions

_VERDICTS_SHOWN = 40


def figures(ledger: Ledger) -> Iterator[str]:
    orders, struck = ledger.orders, Counter(fault.kind for fault in ledger.faults)
    for kind, bites in sorted(bites_by_kind(ledger).items()):
        yield f"{kind}, {struck[kind]} times: {_listed(bites)}"
    yield f"runs: {_listed(Counter(order.run['status'] if order.run else 'missing' for order in orders))}"
    yield f"answers accepted: {sum(order.answered for order in orders):,}"
    yield f"events heard on sockets: {sum(len(order.heard) for order in orders):,}"
    yield f"clients tried again after: {_listed(ledger.setbacks)}"
    for title, repeatable in (("payments", False), ("repeatable calls", True)):
        received = [(call.order, call.name) for call in ledger.calls if call.repeatable == repeatable]
        yield f"{title} received: {len(received):,}, of which repeats: {len(received) - len(set(received)):,}"
    yield f"payments left in doubt: {sum(is_doubt(event) for order in orders for event in order.history):,}"
    delays = defaultdict(list)
    for kind, work, delay in resumptions(ledger):
        delays[f"{work} resumed after “{kind}”"].append(delay)
    for title, all_of in sorted(delays.items()):
        yield f"{title}: median {statistics.median(all_of):.1f} s, slowest {max(all_of):.1f} s"
    yield f"audit verify: {ledger.audit[1]}"


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in sorted(counts.items())) or "nothing"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults")
    parser.add_argument("--setup", choices=STRIKES, required=True)
    parser.add_argument("--runs", type=int, default=2_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    faults = schedule(options.setup, max(options.kills, 0), options.seed)
    if options.runs < (least := SMALLEST_WAVE * len(faults)):
        parser.error(f"{len(faults)} faults need at least {least} runs to land on")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no process is left behind
    folder, began = Path(tempfile.mkdtemp(prefix="flowstudio-faults-")), time.monotonic()
    folder.chmod(0o711)
    print(f"The data and the logs are in {folder}, and stay there if a promise is broken.", file=sys.stderr)
    plan = Plan(options.setup, options.runs, faults, options.seed)
    ledger = hold_trial(plan, folder, lambda progress: print(progress, file=sys.stderr))
    print(f"{plan.setup}, seed {plan.seed}, {time.monotonic() - began:.0f} s", *figures(ledger), sep="\n")
    if verdicts := broken_promises(ledger) + late_promises(ledger):
        print(f"\nFAILED, with {len(verdicts):,} verdicts:", *verdicts[:_VERDICTS_SHOWN], sep="\n")
        return 1
    shutil.rmtree(folder)
    print("\nEvery promise was kept.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
