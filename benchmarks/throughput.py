"""Runs a second, started over HTTP with `?wait`, and what the server costs at rest.

Run: python -m benchmarks.throughput [--n8n FOLDER] [--waiting 1000000] [--scaled]
"""

import argparse
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks import floor, n8n
from benchmarks.flows import chain
from benchmarks.load import Job, compare, cpu_seconds, megabytes, posting
from benchmarks.setups import Setup, embedded, scaled
from benchmarks.waiting_runs import multiply
from tests.support.flows import create, expense, flow

SIZES = [10, 100]
CLIENTS = 8
IDLE_SECONDS = 20


def chains(setup: Setup) -> dict[int, Job]:
    for size in SIZES:
        create(setup.admin.api, chain(size), publish=True)
    return {
        size: Job(
            [web.port for web in setup.webs],
            setup.processes(),
            posting(
                f"/api/v1/flows/chain-{size}/runs/?wait=30",
                {"input": {"n": 1}},
                lambda run: (run["status"], run["output"]) == ("completed", {"n": 1}),
                {"Authorization": f"Bearer {setup.admin.token}"},
            ),
        )
        for size in SIZES
    }


def restart(setup: Setup) -> float:
    (server,) = setup.webs
    server.kill()
    began = time.perf_counter()
    server.start()
    setup.admin.api.get(f"{server.url}/readyz").raise_for_status()
    return time.perf_counter() - began


def at_rest(name: str, setup: Setup) -> None:
    restarts = [restart(setup) for _ in range(5)]
    time.sleep(5)
    before = cpu_seconds(setup.processes())
    time.sleep(IDLE_SECONDS)
    share = (cpu_seconds(setup.processes()) - before) / IDLE_SECONDS
    print(
        f"{name}: ready in {statistics.median(restarts):.2f} s (slowest {max(restarts):.2f} s); "
        f"idle at {megabytes(setup.processes()):.0f} MB and {share:.1%} of a core",
        flush=True,
    )


def fill(setup: Setup, count: int) -> None:
    """Half wait for a card, and half for a timer."""
    api, (server,) = setup.admin.api, setup.webs
    create(api, expense(), publish=True)
    create(api, flow("sleep", {"name": "month", "kind": "wait", "forMs": 30 * 86_400_000}), publish=True)
    runs = [api.post(f"flows/{key}/runs/", {"input": {"amount": 900}}).json() for key in ("expense", "sleep")]
    server.process.terminate()
    server.process.wait()
    for run in runs:
        assert run["status"] == "waiting", run
        multiply(server.data_dir, run["id"], count // 2 - 1)


def main(options: argparse.Namespace, running: ExitStack) -> None:
    setup = running.enter_context(embedded())
    at_rest("embedded", setup)
    sides = {"embedded": chains(setup)}
    if options.waiting:
        name, full = f"{options.waiting:,} waiting", running.enter_context(embedded())
        fill(full, options.waiting)
        at_rest(name, full)
        sides[name] = chains(full)
    if options.scaled:
        sides["scaled out"] = chains(running.enter_context(scaled()))
    if options.n8n:
        sides["n8n"] = running.enter_context(n8n.chains(options.n8n.resolve(), SIZES))
        print(f"n8n: idle at {megabytes(sides['n8n'][10].processes):.0f} MB")
    for size in SIZES:
        compare(
            f"{size} steps",
            {name: side[size] for name, side in sides.items()},
            CLIENTS,
            options.rounds,
            options.seconds,
        )
    compare("One commit", {"bare Django": running.enter_context(floor.serving())}, CLIENTS, options.rounds, 2)
    print(f"embedded, after the load: {megabytes(setup.processes()):.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n8n", type=Path, help="where `python -m benchmarks.n8n` has installed it")
    parser.add_argument("--waiting", type=int, help="also with this many waiting runs, at 4 kB each")
    parser.add_argument("--scaled", action="store_true", help="also on PostgreSQL, Celery and Redis")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=8)
    with ExitStack() as stack:
        main(parser.parse_args(), stack)
