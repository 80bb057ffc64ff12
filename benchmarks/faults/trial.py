"""A trial is a series of rounds: a wave of orders, one fault in its midst, and a wait for every run to end.

Nothing is restarted during that wait, so no later fault can free a stuck run or reopen a silent socket.
"""

import itertools
import random
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from benchmarks.faults.clients import Clients
from benchmarks.faults.installation import Installation, Launch, launching
from benchmarks.faults.ledger import Fault, Ledger, Order
from benchmarks.faults.orders import BUDGETS, FIRST_ROW, KINDS, definitions
from benchmarks.faults.outside import Outside
from benchmarks.faults.processes import wait_until
from benchmarks.faults.strikes import STRIKES, Scene

SMALLEST_WAVE = len(KINDS)
_KILLS_TO_EACH_OTHER_FAULT = 20
_SPREAD_SECONDS = 0.6  # over which a wave's orders arrive
_AS_INSTALLED = launching("flowstudio")


@dataclass(frozen=True)
class Plan:
    setup: str
    runs: int
    faults: Sequence[str]
    seed: int
    fsync: bool = True  # PostgreSQL's; SQLite always syncs
    kinds: Sequence[str] = KINDS
    launch: Launch = _AS_INSTALLED


def schedule(setup: str, kills: int, seed: int) -> list[str]:
    killing = [kind for kind in STRIKES[setup] if kind.startswith("kill")]
    others = [kind for kind in STRIKES[setup] if kind not in killing]
    faults = [*itertools.islice(itertools.cycle(killing), kills)]
    faults += others * (1 + kills // _KILLS_TO_EACH_OTHER_FAULT)
    random.Random(seed).shuffle(faults)
    return faults


def hold_trial(plan: Plan, folder: Path, tell: Callable[[str], None] = lambda _: None) -> Ledger:
    """`folder` gets the data and the logs. As root, the user `postgres` must be able to enter it."""
    ledger, dice = Ledger(), random.Random(plan.seed)
    with ExitStack() as stack:
        outside = stack.enter_context(closing(Outside(ledger, plan.seed)))
        installation = Installation(folder, plan.launch, scaled=plan.setup == "scaled", fsync=plan.fsync)
        token = stack.enter_context(closing(installation)).start()
        clients = stack.enter_context(closing(Clients(installation.addresses, token, ledger)))
        stack.callback(clients.give_up)
        _publish(clients, outside)
        for number, (kind, wave) in enumerate(zip(plan.faults, _waves(plan, dice), strict=True), 1):
            began = time.monotonic()
            ended = _play_round(plan, kind, wave, installation, outside, clients, ledger)
            bites = dict(ledger.faults[-1].bites)
            tell(f"{number}/{len(plan.faults)} {kind}: {time.monotonic() - began:.1f} s, {bites}")
            dead = [process.name for process in installation.processes if not process.alive]
            ledger.surprises += [f"{name} ended by itself, in round {number}." for name in dead]
            if dead or not ended:
                break
        clients.give_up()
        _take_stock(clients, ledger)
        ledger.audit = installation.run("audit", "verify")
    return ledger


def _publish(clients: Clients, outside: Outside) -> None:
    posts = [("connections/", outside.model.connection(name="ai"))]
    posts += [("tables/", BUDGETS), ("tables/budgets/rows/", {"values": FIRST_ROW})]
    for collection, definition in definitions(outside.bank.url):
        posts += [(f"{collection}/", {"definition": definition})]
        posts += [(f"{collection}/{definition['id']}/publish/", {"version": 1})]
    for path, body in posts:
        if (reply := clients.ask("POST", path, json=body)).is_error:
            raise RuntimeError(f"POST {path} got {reply.status_code}: {reply.text}")


def _waves(plan: Plan, dice: random.Random) -> list[list[Order]]:
    waves: list[list[Order]] = [[] for _ in plan.faults]
    for number in range(plan.runs):
        wave = waves[number * len(waves) // plan.runs]
        kind = plan.kinds[len(wave) % len(plan.kinds)]  # so that each wave has every kind
        wave.append(Order(f"{kind}-{number}", kind, pause=dice.uniform(0, _SPREAD_SECONDS)))
    for wave in waves:
        dice.shuffle(wave)
    return waves


def _play_round(
    plan: Plan,
    kind: str,
    wave: list[Order],
    installation: Installation,
    outside: Outside,
    clients: Clients,
    ledger: Ledger,
) -> bool:
    """Whether every client saw its run end."""
    dice, fault = random.Random(f"{plan.seed} {len(ledger.faults)}"), Fault(kind)
    threads = [threading.Thread(target=clients.see_through, args=[order], daemon=True) for order in wave]
    early = len(wave) * 2 // 3

    def send(some: list[threading.Thread]) -> None:
        for thread in some:
            thread.start()

    def at_rest() -> bool:
        return not any(thread.is_alive() for thread in threads)

    ledger.orders += wave
    ledger.faults.append(fault)
    with outside.holding():
        send(threads[:early])
        wait_until(lambda: len(outside.held) == 2 or at_rest())
        time.sleep(dice.uniform(0, _SPREAD_SECONDS))  # the other runs are at any point of their work
        fault.began = time.time()
        scene = Scene(installation, outside, ledger, fault, dice, lambda: send(threads[early:]))
        STRIKES[plan.setup][kind](scene)
        fault.healed = time.time()
    if not wait_until(at_rest):
        return False
    fault.orders_so_far = len(ledger.orders)
    fault.budget = _read(clients, "tables/budgets/rows/all/").raise_for_status().json()
    return True


def _read(clients: Clients, path: str) -> httpx.Response:
    replies = []

    def is_served() -> bool:  # a connection that a fault broke may be found only now
        with suppress(httpx.TransportError):
            replies.append(clients.ask("GET", path))
        return bool(replies) and replies[-1].status_code != 503

    return replies[-1] if wait_until(is_served) else clients.ask("GET", path)


def _take_stock(clients: Clients, ledger: Ledger) -> None:
    def read_all(path: str | None) -> list[dict[str, Any]]:
        found = []
        while path:
            page = _read(clients, path).raise_for_status().json()
            found += page["results"]
            path = page["next"] and page["next"].partition("/api/v1/")[2]
        return found

    try:
        ledger.stored_runs = [run["id"] for run in read_all("runs/?limit=200")]
        for order in ledger.orders:
            if order.run_id and (reply := _read(clients, f"runs/{order.run_id}/")).status_code != 404:
                order.run = reply.raise_for_status().json()
                order.history = read_all(f"runs/{order.run_id}/events/")
    except httpx.HTTPError as error:
        ledger.surprises.append(f"The runs could not be read at the end: {error}")
