"""The faults. Each is struck while calls are in flight, healed, and noted with what it bit."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.faults.clients import REFUSED
from benchmarks.faults.installation import Installation
from benchmarks.faults.ledger import Fault, Ledger
from benchmarks.faults.outside import Outside
from benchmarks.faults.processes import Process, wait_until

FREEZE_SECONDS = 6.5  # a lease lasts 5
_LONGEST_FREEZE = 20
_GATHER_SECONDS = 0.5
_OUTAGE_SECONDS = 1.5
_LONG_OUTAGE_SECONDS = 12


class Scene(NamedTuple):
    installation: Installation
    outside: Outside
    ledger: Ledger
    fault: Fault
    dice: random.Random
    send_the_rest: Callable[[], None]  # the orders that are to arrive during the fault


def kill_worker(scene: Scene) -> None:
    """In the embedded set-up, the server is the worker."""
    victim = _busy_worker(scene)
    with _catching_calls(scene, victim):
        victim.kill()
    scene.send_the_rest()
    # Another worker takes over at once. Alone, a server can do nothing until it is started.
    scene.fault.resume_from = scene.fault.began if scene.installation.workers else time.time()
    victim.start()
    victim.await_ready()


def kill_server(scene: Scene) -> None:
    """The one with the socket of a run that cannot end meanwhile."""
    installation, ledger = scene.installation, scene.ledger
    payer = next((call.order for call in scene.outside.held if not call.repeatable), None)
    order = next((order for order in ledger.orders if order.id == payer), ledger.orders[-1])
    wait_until(lambda: order.listening_at, 30)
    victim = installation.servers[
        installation.addresses.index(order.listening_at or installation.addresses[0])
    ]
    cut = ledger.setbacks["sockets cut"]
    scene.fault.resume_from = time.time()
    victim.kill()
    scene.outside.release()
    scene.send_the_rest()
    victim.start()
    victim.await_ready()
    scene.fault.bites["sockets cut"] = ledger.setbacks["sockets cut"] - cut


def freeze_worker(scene: Scene) -> None:
    victim = _busy_worker(scene)
    with _catching_calls(scene, victim) as caught:
        victim.freeze()
    scene.send_the_rest()
    time.sleep(FREEZE_SECONDS)
    if scene.installation.workers:
        # It is to wake with replies to calls that the other worker has settled.
        orders = [order for order in scene.ledger.orders if order.id in caught]
        wait_until(lambda: all(order.heard_end for order in orders), _LONGEST_FREEZE - FREEZE_SECONDS)
        scene.fault.resume_from = scene.fault.began
    victim.wake()


def fill_disk(scene: Scene) -> None:
    installation, setbacks = scene.installation, scene.ledger.setbacks
    victim, refused = installation.postgres or installation.servers[0], setbacks[REFUSED]
    victim.limit_files("0")
    _endure_outage(scene, _OUTAGE_SECONDS)
    if installation.postgres:
        # It gives up when it cannot write its log, so whoever frees the disk starts it again.
        scene.fault.bites["times PostgreSQL gave up"] = int(wait_until(lambda: not victim.alive, 30))
        installation.postgres.crash()
        victim.start()
        victim.await_ready()
    else:
        wait_until(lambda: setbacks[REFUSED] > refused, 30)
        victim.limit_files("unlimited")
        scene.fault.bites[REFUSED] = setbacks[REFUSED] - refused


def restart_postgres(scene: Scene) -> None:
    """By turns so briefly that requests wait it out, and for so long that leases run out."""
    postgres = scene.installation.postgres
    is_brief = sum(fault.kind == scene.fault.kind for fault in scene.ledger.faults) % 2
    postgres.crash()
    _endure_outage(scene, _OUTAGE_SECONDS if is_brief else _LONG_OUTAGE_SECONDS)
    postgres.start()
    postgres.await_ready()


def flush_redis(scene: Scene) -> None:
    redis = scene.installation.redis
    with redis.keeping_messages():  # so that the queue has something to lose
        scene.send_the_rest()
        time.sleep(_GATHER_SECONDS)
        wait_until(redis.queued, 30)
        scene.fault.bites["queued messages lost"] = redis.queued()
        redis.flush()


def restart_redis(scene: Scene) -> None:
    redis, ledger = scene.installation.redis, scene.ledger
    wait_until(lambda: any(order.listening_at for order in ledger.orders), 30)
    redis.kill()
    scene.fault.bites["sockets open"] = sum(bool(order.listening_at) for order in ledger.orders)
    calls = len(ledger.calls)
    scene.outside.release()
    scene.send_the_rest()
    time.sleep(_OUTAGE_SECONDS)
    wait_until(lambda: len(ledger.calls) > calls, 30)
    scene.fault.bites["calls made while it was down"] = len(ledger.calls) - calls
    redis.start()
    redis.await_ready()


def _endure_outage(scene: Scene, length: float) -> None:
    scene.fault.bites["replies that could not be stored"] = len(scene.outside.in_flight())
    scene.outside.release()
    scene.send_the_rest()
    time.sleep(length)


def _busy_worker(scene: Scene) -> Process:
    """The one that is making the held payment, or else another held call."""
    workers = scene.installation.workers or scene.installation.servers
    held = sorted(scene.outside.held, key=lambda call: call.repeatable)
    return next((one for call in held for one in workers if call.port in one.ports()), workers[0])


@contextmanager
def _catching_calls(scene: Scene, victim: Process) -> Iterator[set[str]]:
    """Counts the victim's calls that had no reply when it was struck, and gives their orders."""
    ports, orders = victim.ports(), set[str]()
    yield orders
    for call in scene.outside.in_flight():
        if call.port in ports:
            scene.fault.bites["repeatable calls caught" if call.repeatable else "payments caught"] += 1
            orders.add(call.order)
    scene.outside.release()


# By set-up. A trial shares its kills among the kinds that begin with "kill".
STRIKES: dict[str, dict[str, Callable[[Scene], None]]] = {
    "embedded": {"kill the server": kill_worker, "freeze the server": freeze_worker, "full disk": fill_disk},
    "scaled": {
        "kill a worker": kill_worker,
        "kill a server": kill_server,
        "freeze a worker": freeze_worker,
        "full disk": fill_disk,
        "restart PostgreSQL": restart_postgres,
        "flush Redis": flush_redis,
        "restart Redis": restart_redis,
    },
}
