"""Cost ceilings, for model calls that would run side by side.

A call's cost is known only once it has ended. So each call in flight reserves the most that it may cost,
and the next is queued until what is spent and reserved is below every ceiling around it. While nothing is
known of that amount, a call reserves all that is left. A ceiling is therefore passed by one call at most.
"""

from collections import Counter
from decimal import Decimal

from msgspec import structs

from flowstudio.engine.agents.agent_state import ModelChoice
from flowstudio.engine.core import budgets
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import AgentCall, Call, ModelCall, TeamCall, WhenCall
from flowstudio.engine.core.execution import Frame, PaidCall, Wait
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language.values import Number

_PaidKind = ModelCall | WhenCall | AgentCall | TeamCall
_ALL_THAT_IS_LEFT = Decimal("Infinity")


def queue(context: ExecutionContext, frame: Frame, call: Call, wait: Wait) -> bool:
    """False for a call that is free or under no ceiling. `send_queued` sends the others."""
    if not isinstance(call, _PaidKind):
        return False
    if not (owners := budgets.ceilings_around(context, frame)):
        return False
    paid = PaidCall(frame=frame.id, ceilings=owners, spender=_spender(call, wait))
    paid.first_guess = _first_guess(context, call)
    context.head.paid_calls = context.head.paid_calls | {call.id: paid}
    frame.status = "waiting"
    frame.wait = structs.replace(wait, unsent=call)
    return True


def _spender(call: _PaidKind, wait: Wait) -> str:
    """Calls that share this are expected to cost about the same."""
    if isinstance(call, ModelCall) and wait.speaker:
        return f"{call.agent_id}/{wait.speaker.member}/{call.model.connection}/{call.model.model}"
    return f"{call.flow_id}/{call.step}/{call.team_id if isinstance(call, TeamCall) else call.agent_id}"


def _first_guess(context: ExecutionContext, call: Call) -> Number | None:
    """A million tokens each way, which no model exceeds. The interpreter knows only an agent's own prices."""
    agent = context.top_flow.agents.get(call.agent_id) if isinstance(call, ModelCall | WhenCall) else None
    if not (agent and agent.prices) or (isinstance(call, ModelCall) and call.model != ModelChoice.of(agent)):
        return None
    return agent.prices.input_per_million + agent.prices.output_per_million


def send_queued(context: ExecutionContext) -> None:
    """Sends each call that has room, the earliest work first. Raises BudgetError if a ceiling is reached."""
    head = context.head
    reserved: Counter[int] = Counter()

    def reserve(paid: PaidCall) -> None:
        amount = head.call_costs.get(paid.spender, paid.first_guess)
        reserved.update(dict.fromkeys(paid.ceilings, _ALL_THAT_IS_LEFT if amount is None else amount))

    for paid in head.paid_calls.values():
        if paid.sent:
            reserve(paid)
    queued = [paid for paid in head.paid_calls.values() if not paid.sent]
    for paid in sorted(queued, key=lambda paid: paid.frame):
        left = {owner: budgets.money_left(context, context.frame(owner)) for owner in paid.ceilings}
        for owner, amount in left.items():
            if amount <= 0:
                raise budgets.out_of_money(context.frame(owner), context.frame(paid.frame))
        if all(reserved[owner] < amount for owner, amount in left.items()):
            reserve(paid)
            _send(context, paid)


def _send(context: ExecutionContext, paid: PaidCall) -> None:
    frame = context.frame(paid.frame)
    assert frame.wait is not None
    call = frame.wait.unsent
    assert call is not None
    context.wait_for(frame, call, structs.replace(frame.wait, unsent=None))
    context.head.calls += 1
    context.head.paid_calls = context.head.paid_calls | {call.id: structs.replace(paid, sent=True)}


def settle(context: ExecutionContext, reply: Succeeded | Failed) -> None:
    """Gives back the call's reservation, and learns from its reply what the next one should reserve."""
    if (paid := release(context, reply.effect)) is None:
        return
    amount = max(reply.cost, reply.report.most_cost if reply.report else 0)
    if amount > 0 or isinstance(reply, Succeeded):  # a call that was turned away says nothing of the price
        known = context.head.call_costs
        context.head.call_costs = known | {paid.spender: max(amount, known.get(paid.spender, 0))}


def release(context: ExecutionContext, effect: str) -> PaidCall | None:
    if effect not in context.head.paid_calls:
        return None
    context.head.paid_calls = dict(context.head.paid_calls)
    return context.head.paid_calls.pop(effect)
