"""A worker that was frozen past its lease, and wakes."""

import asyncio

import pytest

from flowstudio.engine.core.outcomes import Elapsed, Succeeded
from flowstudio.runs import handlers
from flowstudio.runs.driving import LEASE_MS
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.worker import leases
from flowstudio.runs.worker.activations import FinishedCall, activate
from flowstudio.runs.worker.call_guard import CallGuard
from flowstudio.runs.worker.performing import perform
from tests.support.flows import flow
from tests.support.runs import tool

READ = flow("f", tool("read", input={"method": "GET"}, assignTo="got"))


def test_a_stale_renewal_leaves_the_new_claim_alone_and_reports_the_loss(runs):
    runs.start(READ)
    [stale], [fresh] = runs.work(), runs.later(LEASE_MS)
    runs.now += 100
    assert leases.renew([stale]).lost == {stale.row_id}
    assert OpenEffect.objects.get().due_at == runs.now - 100 + LEASE_MS
    assert leases.renew([fresh]).renewed == {fresh.row_id}


@pytest.mark.postgres
def test_a_stale_timeout_does_not_end_the_attempt_of_another_worker(runs):
    run = runs.start(READ)
    [stale], [fresh] = runs.work(), runs.later(LEASE_MS)
    for claim, reply in ((stale, Elapsed(stale.call.id)), (fresh, Succeeded(fresh.call.id, "new"))):
        activate(claim.caller.run_id, [FinishedCall(claim, reply)], 1, ())
    assert (runs.get(run)["status"], runs.get(run)["state"]) == ("completed", {"got": "new"})


@pytest.mark.parametrize("still_ours", [True, False])
def test_a_payment_whose_lease_ran_out_while_it_connected_waits_for_a_renewal(runs, monkeypatch, still_ours):
    runs.start(flow("f", tool("pay")))
    [claim], sent = runs.work(), []

    async def pay(call, _):
        runs.now += LEASE_MS
        await asyncio.sleep(0)
        sent.append(call.key)
        return Succeeded(call.id, "paid")

    async def story():
        guard = CallGuard(runs.now + LEASE_MS)
        call = asyncio.create_task(perform(claim, guard))
        for _ in range(10):
            await asyncio.sleep(0)
        assert sent == []
        guard.extend(runs.now + LEASE_MS) if still_ours else call.cancel()
        await asyncio.wait([call])
        return call

    monkeypatch.setitem(handlers.performers, "tool", pay)
    call = asyncio.run(story())
    assert (len(sent), call.cancelled()) == ((1, False) if still_ours else (0, True))


def test_a_call_that_was_claimed_while_the_clock_was_ahead_is_taken_over(runs):
    runs.now += 10**9
    runs.start(READ)
    [lost] = runs.work()
    runs.now -= 10**9
    leases.shorten_leases_after_clock_correction()
    assert [claim.call for claim in runs.later(LEASE_MS)] == [lost.call]
