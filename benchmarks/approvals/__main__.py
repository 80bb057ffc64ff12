"""The main job beside its peers: start, look a supplier up, wait for a person, be answered, and pay.

A run counts when the mock bank is paid. Processor time is that of all the product's processes, its database
included, and leaves out this driver. Only Flowstudio also checks a login and a role, makes a card and
writes audit records.

Run: python -m benchmarks.approvals [--scaled] [--n8n FOLDER] [--dbos PYTHON] [--temporal PYTHON PROGRAM]
     python -m benchmarks.approvals --rule
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from benchmarks.approvals import products
from benchmarks.approvals.bank import open_bank
from benchmarks.load import compare, megabytes
from benchmarks.setups import embedded, scaled

CLIENTS = 16
RULE = {"name": "Finance", "approvers": {"groups": ["Finance"]}, "shown": ["$.query.n"]}


def under_a_rule(options: argparse.Namespace, running: ExitStack) -> None:
    start = running.enter_context
    bank = start(open_bank())
    jobs = {
        "With no rule": products.flowstudio(bank, start(embedded()), []),
        "Under a rule": products.flowstudio(bank, start(embedded()), [RULE]),
    }
    title = "The main job, paying through a connection"
    plain, ruled = compare(title, jobs, CLIENTS, options.rounds, options.seconds).values()
    print(f"The rule adds {ruled.cpu_ms / plain.cpu_ms - 1:.1%} to the processor time of a run")


def main(options: argparse.Namespace, running: ExitStack) -> None:
    start = running.enter_context
    bank = start(open_bank())
    jobs = {"Flowstudio": products.flowstudio(bank, start(embedded()))}
    if options.scaled:
        jobs["Flowstudio, scaled out"] = products.flowstudio(bank, start(scaled()))
    if options.dbos:
        jobs["DBOS"] = start(products.dbos(bank, options.dbos))
    if options.n8n:
        jobs["n8n"] = start(products.n8n_server(bank, options.n8n.resolve()))
    if options.temporal:
        jobs["Temporal"] = start(products.temporal(bank, *options.temporal))
    rates = compare("The main job", jobs, CLIENTS, options.rounds, options.seconds)
    ours = rates.pop("Flowstudio")
    for name, rate in rates.items():
        print(f"Flowstudio's rate is {ours.per_second / rate.per_second:.2f} times that of: {name}")
    print(f"Flowstudio, after the load: {megabytes(jobs['Flowstudio'].processes):.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scaled", action="store_true", help="also on PostgreSQL, Celery and Redis")
    parser.add_argument("--rule", action="store_true", help="instead, with and without an approval rule")
    parser.add_argument("--n8n", type=Path, help="where `python -m benchmarks.n8n` has installed it")
    parser.add_argument("--dbos", metavar="PYTHON", help="a Python that has dbos and aiohttp")
    parser.add_argument(
        "--temporal",
        nargs=2,
        metavar=("PYTHON", "PROGRAM"),
        help="a Python that has temporalio and aiohttp, and Temporal's command",
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=8)
    given = parser.parse_args()
    with ExitStack() as stack:
        (under_a_rule if given.rule else main)(given, stack)
