"""Fills a workspace with copies of a real run, in bulk SQL. Their hashes are made up."""

import random
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from typing import Any
from uuid import UUID

from django.db import connection, models, transaction

from flowstudio.agents.models import AgentSpend
from flowstudio.audit.blocks import add_blocks
from flowstudio.audit.models import AuditHead, AuditRecord
from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.flows.models import Flow
from flowstudio.language import codec
from flowstudio.oversight.day_totals import settle_days
from flowstudio.runs.models import Run
from flowstudio.workspaces.models import User

SPAN_MS = 89 * 86_400_000  # all of it falls within the dashboard's longest period
_ENDINGS = [("completed", "paid")] * 80 + [("completed", "refused")] * 15 + [("failed", None)] * 4
_ENDINGS += [("cancelled", None)]
_SUPPLIER = "northwind office supplies ltd accounts@northwind.example paper and toner for the second floor"
_dice = random.Random(6)


def fill(runs: int, records: int) -> None:
    """The workspace must have some flows and agents, and one run whose card was answered."""
    run, flows = (
        Run.objects.get(),
        list(Flow.objects.filter(key__startswith="flow-").values_list("id", "key", "published_id")),
    )
    began = time.time_ns() // 1_000_000 - SPAN_MS
    starts = [began + SPAN_MS * number // runs for number in range(runs)]
    ids = [UUID(int=at << 80 | _dice.getrandbits(80)) for at in starts]
    asked = [(db_key(UUID(int=_dice.getrandbits(128))), db_key(ids[n]), starts[n]) for n in range(0, runs, 2)]
    with transaction.atomic():
        copy_rows(run, _runs(ids, starts, flows))
        copy_rows(Checkpoint.objects.get(), _cards(asked))
        copy_rows(Answer.objects.get(), ({"checkpoint_id": card, "at": at} for card, _, at in asked))
        call = AgentSpend(workspace_id=run.workspace_id, run=run, at=0, cost_millionths=1_500)
        calls = zip(map(db_key, ids), starts, cycle(Flow.of_any_kind.filter(kind="agent")))
        copy_rows(call, ({"run_id": one, "at": at, "agent": agent.key} for one, at, agent in calls))
        head = AuditHead.objects.get()
        copy_rows(AuditRecord.objects.last(), _records(head.seq, records, began, ids, flows))
        AuditHead.objects.update(seq=records)


def catch_up() -> str:
    """Does what a server's background jobs would have done as the history grew. Says how large it is."""
    head = AuditHead.objects.get()
    while add_blocks(head.workspace_id):
        pass
    while not settle_days():
        pass
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as its autovacuum would have by then
    return f"{head.seq:,} records, {Run.objects.count():,} runs, {Checkpoint.objects.count():,} cards"


def db_key(key: UUID) -> Any:
    return Run._meta.pk.get_db_prep_value(key, connection)


def copy_rows(original: Any, changes: Iterable[dict[str, Any]]) -> None:
    fields = [one for one in original._meta.concrete_fields if not isinstance(one, models.AutoField)]
    row = {one.column: one.get_db_prep_save(getattr(original, one.attname), connection) for one in fields}
    columns = ", ".join(f'"{column}"' for column in row)
    insert = f"INSERT INTO {original._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(row))})"
    rows = (list((row | change).values()) for change in changes)
    while batch := list(islice(rows, 10_000)):
        connection.cursor().executemany(insert, batch)


def _runs(ids: list[UUID], starts: list[int], flows: list[Any]) -> Iterator[dict[str, Any]]:
    people = list(User.objects.values_list("id", flat=True))
    for number, (run_id, at) in enumerate(zip(ids, starts, strict=True)):
        (flow_id, _, version), (status, outcome) = flows[number % len(flows)], _dice.choice(_ENDINGS)
        yield {
            "id": db_key(run_id),
            "request_id": db_key(run_id),
            "number": number + 2,  # the run that is copied has 1
            "flow_id": flow_id,
            "version_id": db_key(version),
            "title": f"Invoice {number}",
            "folded_title": f" invoice {number} ",
            "folded_input": f" inv-2026-{number} {_SUPPLIER} {number % 9_000}.5 2026-03-14 {run_id} ",
            "starter_id": _dice.choice(people),
            "started_at": at,
            "finished_at": at + 60_000,
            "status": status,
            "outcome": outcome,
            "cost_millionths": _dice.randrange(5_000_000),
            "needs_attention": status == "failed" and number % 100 == 0,
        }


def _cards(asked: list[tuple[Any, Any, int]]) -> Iterator[dict[str, Any]]:
    for card, run, at in asked:
        wait = int(_dice.expovariate(1 / 20_000_000))
        yield {"id": card, "run_id": run, "created_at": at, "closed_at": at + wait}


def _records(
    after: int, last: int, began: int, ids: list[UUID], flows: list[Any]
) -> Iterator[dict[str, Any]]:
    """Ten records a run. One actor has a record in every hundred, which is the hardest to find."""
    for seq in range(after + 1, last + 1):
        number = (seq - 1) * len(ids) // last
        run, noise = str(ids[number]), f"{_dice.getrandbits(256):064x}"
        action, details = _dice.choice(
            [
                ("run.started", {"version": 1}),
                ("run.ended", {"status": "completed", "outcome": "paid"}),
                ("run.signalled", {"name": "paid"}),
                ("checkpoint.answered", {"question": f"Pay {seq % 9973}.50?", "comment": "Within policy."}),
            ]
        )
        actor = None if action == "run.ended" else f"person{_dice.randrange(50)}"
        yield {
            "seq": seq,
            "at": began + SPAN_MS * seq // last,
            "actor": "seldom" if seq % 100 == 50 else actor,
            "action": action,
            "target": run,
            "flow_id": flows[number % len(flows)][1],
            "run_id": run,
            "details": codec.dumps(details | {"title": f"Invoice {number}", "seq": 9, "hash": noise}),
        }
