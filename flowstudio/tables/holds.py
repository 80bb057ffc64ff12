"""Amounts that requests have set aside, and what becomes of them when a run ends.

Giving back only makes more available, so it needs no lock but the run's.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from decimal import localcontext
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database import sql, writes
from flowstudio.database.chunks import chunked
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.fields import NamedField
from flowstudio.language.tables import HOLD, title_of
from flowstudio.language.values import Number
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.tables import storage
from flowstudio.tables.cells import name_of, show_number
from flowstudio.tables.models import ChangeKind, Hold, Table
from flowstudio.tables.storage import Origin, StoredRow
from flowstudio.tools.families.numbers import WIDE
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

Amounts = dict[str, Number]  # by column


class HeldRow(NamedTuple):
    """What one request holds in one row."""

    table: Table
    key: str
    row_id: int
    amounts: Amounts


def total(*amounts: Number) -> Number:
    """Exact. Python's own context would round to 28 digits."""
    with localcontext(WIDE):
        return sum(amounts)


def less(number: Number, amount: Number) -> Number:
    with localcontext(WIDE):
        return number - amount


def held_in(rows: Iterable[StoredRow], *, except_by: UUID | None = None) -> defaultdict[int, Amounts]:
    """By the row's id, what all requests together hold. `except_by` is the id of one to leave out."""
    held: defaultdict[int, Amounts] = defaultdict(dict)
    for ids in chunked((row.id for row in rows if row.values), 1_000):
        found = f"tables_hold WHERE NOT released AND row_id IN ({', '.join(map(str, ids))})"
        others, given = (" AND request_id <> %s", [except_by]) if except_by else ("", [])
        for row_id, column, amount in sql.fetch(
            f'SELECT row_id, "column", amount FROM {found}{others}', *given
        ):
            held[row_id][column] = total(held[row_id].get(column, 0), codec.loads(amount))
    return held


def holds_of(request_id: UUID, *, released: bool = False) -> QuerySet[Hold]:
    return Hold.objects.filter(request_id=request_id, released=released)


def held_by(request_id: UUID, *, released: bool = False) -> list[HeldRow]:
    holds = holds_of(request_id, released=released).order_by("id")
    found = list(holds.values_list("row__table_id", "row__key", "row_id", "column", "amount"))
    tables = Table.objects.in_bulk({table_id for table_id, *_ in found})
    rows: dict[int, HeldRow] = {}
    for table_id, key, row_id, column, amount in found:
        amounts = rows.setdefault(row_id, HeldRow(tables[table_id], key or "", row_id, {})).amounts
        amounts[column] = total(amounts.get(column, 0), amount)
    return list(rows.values())


def left_after(table: Table, row: StoredRow, column: NamedField, held: Amounts, amount: Number) -> Number:
    """What would be free once the amount is held too. Raises `not-enough`."""
    free = less((row.values or {}).get(column.name, 0), held.get(column.name, 0))
    least = max(column.min, 0) if isinstance(column.min, Number) else 0
    if (left := less(free, amount)) < least:
        raise StepError(
            "not-enough",
            f"There is not enough “{title_of(column)}” in {name_of(table, row)}: "
            f"{show_number(column, amount)} is needed, and {show_number(column, less(free, least))} is free.",
        )
    return left


def origin_of(run: OpenRun, actor: User | None = None) -> Origin:
    return Origin(actor.name if actor else None, run.row.id, run.flow.definition.id)


def log(run: OpenRun, kind: ChangeKind, rows: Collection[HeldRow], actor: User | None = None) -> None:
    """Notes a hold or a release in the rows' history and in the audit log."""
    origin = origin_of(run, actor)
    writes.insert(
        *(storage.new_change(row.row_id, None, kind, origin, {"amounts": row.amounts}) for row in rows)
    )
    for table in dict.fromkeys(row.table for row in rows):
        run.audit(f"row.{kind}", actor=actor, table=table.definition.name, tableId=table.key)


def settle(run: OpenRun) -> None:
    """As the run ends. A failed one may yet be carried on, so it keeps what it holds."""
    if not _may_hold(run) or not (rows := held_by(run.row.request_id)):
        return
    if run.head.status == "failed":
        run.needs_attention = True
        return
    holds_of(run.row.request_id).delete()
    log(run, "released", rows)


def release(run: OpenRun, actor: User) -> bool:
    """Gives back what a failed run holds, and says whether that was anything."""
    if run.row.status != "failed" or run.row.continued_as or not (rows := held_by(run.row.request_id)):
        return False
    holds_of(run.row.request_id).update(released=True)
    log(run, "released", rows, actor)
    run.row.needs_attention = False
    return True


def release_holds(run_id: UUID, *, actor: User) -> None:
    with lock_run(run_id) as run:
        if run.head.ending is None or run.head.calls:
            raise Problem(409, "This run is still under way. Cancelling it gives back what it holds.")
        if not release(run, actor):
            raise Problem(409, "This run holds nothing.")


def take_again(run: OpenRun, actor: User) -> None:
    """A retry goes on past its holds, so it must have them back if they were released."""
    if not _may_hold(run) or not holds_of(run.row.request_id, released=True).exists():
        return
    is_locked = storage.try_lock_tables(run.row.workspace_id)
    rows = held_by(run.row.request_id, released=True)
    if not is_locked or any(held.table.importing for held in rows):
        raise Problem(
            409, "The table from which this run set an amount aside is busy. Try again in a moment."
        )
    refused = "What this run had set aside was given back, and cannot be set aside again."
    for table, key, _, amounts in rows:
        row = storage.read_row(table, key)
        for name, amount in amounts.items():
            column = table.definition.column(name)
            if row.values is None or column is None or column.type != "number":
                raise Problem(409, f"{refused} Its row or column is no longer in {table.title}.")
            try:
                left_after(table, row, column, held_in([row])[row.id], amount)
            except StepError as error:
                raise Problem(409, f"{refused} {error.message}") from None
    holds_of(run.row.request_id, released=True).update(released=False)
    log(run, "held", rows, actor)


def _may_hold(run: OpenRun) -> bool:
    """Saves every other run a query. An earlier run of the request may have had another version."""
    return HOLD in run.flow.tools_used or run.row.request_id != run.row.id
