"""The real dispatcher, on a clock that stands still. Its limits are made small, so that floods can be."""

import asyncio
import threading
from collections import Counter
from uuid import UUID

import pytest
from django.db import connections

from flowstudio.database.threads import ThreadPool
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.runs import handlers
from flowstudio.runs.models import Run
from flowstudio.runs.worker import calls, dispatcher, lanes, leases, sweeping
from tests.support.flows import flow
from tests.support.runs import tool

pytestmark = pytest.mark.django_db(transaction=True)
FLOOD = 40


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(lanes, "MAX_CALLS", 16)
    for module in (lanes, sweeping):
        monkeypatch.setattr(module, "LANE_LENGTH", 10)
    monkeypatch.setattr(handlers, "on_shutdown", [])


def dispatch(story):
    """`story` is given a way to wait until something is true of the database."""
    threads = ThreadPool(1, "test")

    async def until(look):
        async with asyncio.timeout(60):
            while not await threads.run(look):
                await asyncio.sleep(0.01)

    async def main():
        async with dispatcher.Dispatcher().running():
            await story(until)
        await threads.run(connections.close_all)

    asyncio.run(main())


def flood(runs, name, step, count=FLOOD):
    runs.publish(flow(name, step))
    started = [UUID(runs.start(name)) for _ in range(count)]
    runs.now += 1
    return started


def all_have_ended():
    return not Run.objects.exclude(status="completed").exists()


def test_a_run_behind_a_flood_of_another_flow_is_driven_at_once(runs, monkeypatch):
    pause = {"name": "pause", "kind": "wait", "forMs": 1000}
    many, [single] = flood(runs, "many", pause), flood(runs, "single", pause, 1)
    runs.now += 1000
    order, drive = [], dispatcher.Dispatcher._drive

    def noting(self, flow_id, run_id, *more):
        order.append(run_id)
        return drive(self, flow_id, run_id, *more)

    monkeypatch.setattr(dispatcher.Dispatcher, "_drive", noting)
    dispatch(lambda until: until(all_have_ended))
    assert order.index(single) <= 1
    assert set(order) == {single, *many}


def test_floods_of_slow_calls_leave_slots_for_another_flow_and_all_are_made_once(runs, monkeypatch):
    started = [*flood(runs, "a", tool("slow")), *flood(runs, "b", tool("slow"))]
    [single] = flood(runs, "single", tool("quick"), 1)
    made, release = [], asyncio.Event()

    async def perform(call, caller):
        made.append(caller)
        if call.step == "slow":
            await release.wait()
        return Succeeded(call.id, None)

    async def story(until):
        await until(Run.objects.filter(id=single, status="completed").exists)
        await until(lambda: len(made) > 10)
        held = Counter(caller.flow.definition.id for caller in made)
        assert max(held.values()) <= 8
        assert held["a"] + held["b"] <= 12
        release.set()
        await until(all_have_ended)

    monkeypatch.setitem(handlers.performers, "tool", perform)
    dispatch(story)
    assert sorted(caller.run_id for caller in made) == sorted([*started, single])


def test_leases_are_renewed_while_the_event_loop_is_blocked(runs, monkeypatch):
    flood(runs, "f", tool("pay"), 1)
    renewed, renew = threading.Event(), leases.renew

    async def block(call, _):
        renewed.clear()
        return Succeeded(call.id, None) if renewed.wait(50) else Failed(call.id, "step-failed", "No renewal.")

    monkeypatch.setattr(calls, "_RENEW_SECONDS", 0.01)
    monkeypatch.setattr(leases, "renew", lambda claims: (renew(claims), renewed.set())[0])
    monkeypatch.setitem(handlers.performers, "tool", block)
    dispatch(lambda until: until(all_have_ended))


def test_the_only_server_does_not_wait_for_the_leases_of_the_one_that_died(runs, monkeypatch):
    [run] = flood(runs, "f", tool("pay"), 1)
    assert len(runs.work()) == 1  # and the clock stands still from here
    monkeypatch.setattr(dispatcher, "is_multiprocess", lambda: False)

    dispatch(lambda until: until(Run.objects.filter(status="failed").exists))
    assert runs.get(run)["error"]["kind"] == "interrupted"


def test_a_flow_that_comes_late_gets_its_share_as_calls_end():
    slots, held = lanes.Slots(), Counter()

    def fill():
        for flow_id in (1, 2):
            held[flow_id] += (room := slots.available(flow_id))
            slots.acquire(flow_id, room)

    fill()
    assert held == {1: 8, 2: 4}
    for flow_id in (1, 2) * 4:
        held[flow_id] -= 1
        slots.release(flow_id, 1)
        fill()
    assert abs(held[1] - held[2]) <= 1
    assert slots.available(3) >= 2


def test_a_call_is_claimed_in_the_commit_that_opens_it_unless_many_are_in_flight(runs, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_CALLS", 40)  # so two calls are many
    runs.publish(flow("pay", tool("pay")))
    release, sent = asyncio.Event(), []

    async def bank(call, caller):
        sent.append(caller.run_id)
        await release.wait()
        return Succeeded(call.id, None)

    monkeypatch.setitem(handlers.performers, "tool", bank)
    started = []

    async def story(until):
        for _ in range(3):
            await until(lambda: started.append(UUID(runs.start("pay"))) is None)
        await until(lambda: len(sent) == 3)
        release.set()
        await until(all_have_ended)

    dispatch(story)

    assert sent == started
    assert [Run.objects.get(id=run).revision for run in started] == [2, 2, 3]
