"""Holds a ledger against the promises. Each verdict is a sentence that names what was broken."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from benchmarks.faults.ledger import Call, Event, Ledger, Order, moves, seconds
from benchmarks.faults.orders import (
    AGENT_IN_DOUBT,
    FIRST_ROW,
    FUNDS,
    WITH_CARD,
    answer_for,
    paid_lines,
    price_of,
    right_output,
)

RESUME_SECONDS = 10


def broken_promises(ledger: Ledger) -> list[str]:
    """Those that hold however slow the machine is."""
    calls = defaultdict(list)
    for call in ledger.calls:
        calls[call.order].append(call)
    return [
        *_calls(ledger.calls),
        *(verdict for order in ledger.orders for verdict in _order(order, calls[order.id])),
        *_sums(ledger),
        *_installation(ledger),
    ]


def late_promises(ledger: Ledger) -> list[str]:
    """Those that an overloaded machine breaks too, by letting leases run out."""
    verdicts = [
        f"Slow: {work} resumed {delay:.1f} s after “{kind}”."
        for kind, work, delay in resumptions(ledger)
        if delay > RESUME_SECONDS and kind.startswith("kill")
    ]
    for order in ledger.orders:
        for before, after in moves(order.history):
            began, ended = seconds(before["at"]), seconds(after["at"])
            if is_doubt(after) and not any(
                began <= one.healed and one.began <= ended for one in ledger.faults
            ):
                verdicts.append(f"Needless doubt: no fault fell during the payment of {order.id}.")
    return verdicts


def resumptions(ledger: Ledger) -> Iterator[tuple[str, str, float]]:
    """For each kill or frozen worker, how long the last of the work that it met took to end.

    Agents stand apart, because a new process must first load the model's libraries.
    """
    owed = defaultdict(list)
    for order in ledger.orders:
        for before, after in moves(order.history):
            if "key" in before or "until" in before or before["type"].startswith("agent-"):
                moments = (before["at"], before.get("until") or before["at"], after["at"])
                owed["agents" if order.kind == "agent" else "calls and timers"].append(
                    [*map(seconds, moments)]
                )
    for fault, (work, spans) in product(ledger.faults, owed.items()):
        met = [(due, ended) for began, due, ended in spans if began <= fault.began < ended]
        if met and fault.resume_from is not None:
            yield fault.kind, work, max(0, *(ended - max(fault.resume_from, due) for due, ended in met))


def is_doubt(event: Event) -> bool:
    if event["type"] == "agent-tool":
        return event["status"] == "interrupted"
    return event["type"] == "step-failed" and (event["step"], event["error"]["kind"]) == (
        "pay",
        "interrupted",
    )


def _calls(calls: list[Call]) -> Iterator[str]:
    keys, users = defaultdict(set), defaultdict(set)
    for call in calls:
        if not call.name.startswith("model"):  # a model is sent no key
            keys[call.order, call.name].add(call.key)
            users[call.key].add(f"“{call.name}” of {call.order}")
    for (order, name), count in Counter((one.order, one.name) for one in calls if not one.repeatable).items():
        if count > 1:
            yield f"Paid twice: the bank received “{name}” of {order} {count} times."
    for (order, name), sent in keys.items():
        if len(sent) > 1 or None in sent:
            yield f"Wrong key: “{name}” of {order} did not carry one and the same key."
    for key, sharing in users.items():
        if key and len(sharing) > 1:
            yield f"Wrong key: {' and '.join(sorted(sharing))} carried the same key."


def _order(order: Order, calls: list[Call]) -> Iterator[str]:
    if order.run_id is None:
        yield f"Never accepted: {order.id}."
        return
    if order.run is None:
        yield f"Lost run: {order.id} was accepted as {order.run_id}, which is not there."
        return
    answers = [event["value"] for event in order.history if event["type"] == "card-answered"]
    if order.answered and answers != [answer_for(order)]:
        yield f"Lost answer: {order.id} was answered once, and its history has {answers}."
    if order.kind in WITH_CARD and not order.card_shown and order.run["status"] == "waiting":
        yield f"Socket: the inbox never showed the card of {order.id}."
    elif order.run["status"] in ("running", "waiting"):
        yield f"Stuck: {order.id} is still {order.run['status']} at “{order.run['currentStep']}”."
    else:
        yield from _result(order, {call.name for call in calls if not call.repeatable})
    yield from _events(order)


def _result(order: Order, paid: set[str]) -> Iterator[str]:
    run, doubts = order.run, sum(map(is_doubt, order.history))
    if not doubts:
        right = (run["status"], run["output"]) == ("completed", right_output(order))
    elif order.kind == "agent":
        right = (run["status"], run["output"]) == ("completed", AGENT_IN_DOUBT)
    else:
        # A map or a subflow passes its payment's failure on as `child`.
        kinds = {event["error"]["kind"] for event in order.history if event["type"] == "step-failed"}
        right = run["status"] == "failed" and kinds <= {"interrupted", "child"} and bool(run["inDoubt"])
    if not right:
        yield f"Wrong result: {order.id} is {run['status']}, with {run['error'] or run['output']!r}."
        return
    unsure = {f"pay {call['input']['json']['line']}" for call in run["inDoubt"]}
    if not (doubts and order.kind == "agent"):
        for name in sorted({f"pay {line}" for line in paid_lines(order)} - paid - unsure):
            yield f"Not paid: the bank never received “{name}” of {order.id}, and it is not in doubt."


def _events(order: Order) -> Iterator[str]:
    stored, heard = [event["seq"] for event in order.history], [event["seq"] for event in order.heard]
    if stored != list(range(1, order.run["seq"] + 1)):
        yield f"History: {order.id} has the events {stored}."
    elif heard != stored:
        yield f"Socket: of the {len(stored)} events of {order.id}, its client heard {heard}."
    elif order.heard != order.history:
        yield f"Socket: the client of {order.id} heard events that are not those stored."
    for before, after in moves(order.history):
        if "until" in before and seconds(after["at"]) < seconds(before["until"]):
            yield f"Early timer: that of {order.id} rang at {after['at']}, before {before['until']}."


def _sums(ledger: Ledger) -> Iterator[str]:
    """A completed run has kept its price, and one that failed at its payment still holds it."""
    for number, fault in enumerate(ledger.faults, 1):
        prices: Counter[str] = Counter()
        for order in ledger.orders[: fault.orders_so_far]:
            if order.kind == "budget" and order.run:
                prices[order.run["status"]] += price_of(order.id, "all")
        kept, held = prices["completed"], prices["failed"]
        right = FIRST_ROW | {"left": FUNDS - kept, "asked": kept + held, "spent": kept}, held
        if fault.budget and (found := (fault.budget["values"], fault.budget["held"].get("left", 0))) != right:
            yield f"Wrong sum: after round {number}, the budget and what is held are {found}, not {right}."


def _installation(ledger: Ledger) -> Iterator[str]:
    accepted = {order.run_id for order in ledger.orders}
    for run_id in ledger.stored_runs:
        if run_id not in accepted:
            yield f"Extra run: no client was given {run_id}, so a repeated start made a second run."
    if ledger.audit[0]:
        yield f"Audit: `audit verify` failed. {ledger.audit[1]}"
    for surprise in dict.fromkeys(ledger.surprises):
        yield f"Surprise: {surprise}"
    for kind, bites in bites_by_kind(ledger).items():
        if not bites or not all(bites.values()):
            yield f"No bite: “{kind}” never met work in flight, so it proved nothing."


def bites_by_kind(ledger: Ledger) -> dict[str, Counter[str]]:
    bites = defaultdict(Counter)
    for fault in ledger.faults:
        bites[fault.kind].update(fault.bites)
    return bites
