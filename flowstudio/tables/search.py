"""Finds the rows that meet conditions, in any column's order, without reading the whole table.

The databases' statistics mix all tables, so the way is chosen here. If a condition's index shows that few
rows meet it, those are read. Otherwise the order's index is walked, where a match soon turns up.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.db import connection

from flowstudio.database import sql
from flowstudio.language.values import JsonObject
from flowstudio.tables.cells import column_of
from flowstudio.tables.conditions import Clause, Filter, filter_of, search_filters
from flowstudio.tables.models import Table
from flowstudio.tables.sort_keys import sort_key
from flowstudio.tables.storage import ROW_COLUMNS, StoredRow, as_row
from flowstudio.tools.families.rows import RowCondition

_FEW = 10_000
_MAX_BATCH = 1_000

Position = tuple[str | None, int]  # a row's sort key in the order's column, and its id


class RowQuery(NamedTuple):
    where: Sequence[RowCondition] = ()
    sort: str | None = None  # None: the order in which the rows were added. Empty cells come last
    descending: bool = False
    search: str = ""
    search_in: Sequence[str] = ()  # the columns to search; by default all


def find_rows(table: Table, query: RowQuery, *, limit: int, after: Position | None = None) -> list[StoredRow]:
    return list(islice(all_rows(table, query, after=after, batch=limit), limit))


def all_rows(
    table: Table, query: RowQuery, *, after: Position | None = None, batch: int = _MAX_BATCH
) -> Iterator[StoredRow]:
    """Reads a batch at a time. A query that does not fit the table raises FaultsError at once."""
    return _Search(table, query).rows(after, min(batch, _MAX_BATCH))


def filters_of(table: Table, query: RowQuery) -> list[Filter]:
    filters = [filter_of(table, condition) for condition in query.where]
    return filters + search_filters(table, query.search, query.search_in)


def position_of(table: Table, query: RowQuery, row: StoredRow) -> Position:
    values: JsonObject = row.values or {}
    return sort_key(column_of(table, query.sort), values.get(query.sort)) if query.sort else None, row.id


class _Search:
    def __init__(self, table: Table, query: RowQuery) -> None:
        self._table = table
        self._query = query
        self._filters = filters_of(table, query)
        self._column = column_of(table, query.sort) if query.sort else None
        self._slot = table.slots[query.sort] if query.sort else None
        self._ids = self._few_ids()

    def rows(self, after: Position | None, batch: int) -> Iterator[StoredRow]:
        if self._ids is not None and not self._ids:
            return
        if self._slot and (after is None or after[0] is not None):
            yield from self._walk(self._slot, after, batch)
            after = None
        if not (self._column and self._column.required):
            yield from self._walk(None, after, batch)

    def _walk(self, slot: str | None, after: Position | None, batch: int) -> Iterator[StoredRow]:
        """The rows that have a value in the slot. Without one, the others, by their ids."""
        while True:
            found = self._batch(slot, after, batch)
            for *stored, key in found:
                row = as_row(stored)
                after = key, row.id
                if row.values and all(each.holds(row.values) for each in self._filters):
                    yield row
            if len(found) < batch:
                return
            batch = min(batch * 4, _MAX_BATCH)

    def _batch(self, slot: str | None, after: Position | None, size: int) -> list[Sequence[Any]]:
        where, values = ["TRUE"], list[object]()
        for each in self._filters:
            where.append(f"({' OR '.join(clause.sql for clause in each.clauses)})")
            values += [value for clause in each.clauses for value in clause.values]
        if self._slot:
            where.append(f"{self._slot} IS NOT NULL" if slot else f"{self._slot} IS NULL")
        beyond, direction = ("<", "DESC") if self._query.descending else (">", "ASC")
        if after:
            where.append(f"({slot}, id) {beyond} (%s, %s)" if slot else f"id {beyond} %s")
            values += after if slot else after[1:]
        source, scope = self._source(slot)
        order = ", ".join(f"{name} {direction}" for name in (slot, "id") if name)
        # The ids first, so that only the rows of this batch are read whole.
        ids = f"SELECT id FROM {source} WHERE {scope} AND {' AND '.join(where)} ORDER BY {order} LIMIT {size}"
        return sql.fetch(
            f"SELECT {ROW_COLUMNS}, {slot or 'NULL'} FROM tables_row WHERE id IN ({ids}) ORDER BY {order}",
            *values,
        )

    def _source(self, slot: str | None) -> tuple[str, str]:
        """Where to read, and the condition that goes with it."""
        if self._ids is not None:
            return "tables_row", f"id IN ({', '.join(map(str, self._ids))})"
        if slot is None and not self._slot and len(self._filters) == 1:
            first, *others = self._filters[0].clauses
            if first.indexed and not others:
                slot = first.slot  # its index alone gives the ids, wherever in the table the rows are
        return _through_index(self._table, slot)

    def _few_ids(self) -> set[int] | None:
        """The rows that may meet some condition, if there is one that few do."""
        indexed = [each for each in self._filters if all(clause.indexed for clause in each.clauses)]
        # A part of a text is the slowest to look for.
        for each in sorted(indexed, key=lambda each: sum(" LIKE " in clause.sql for clause in each.clauses)):
            ids: set[int] = set()
            for clause in each.clauses:
                ids.update(self._ids_of(clause))
                if len(ids) > _FEW:
                    break
            else:
                return ids
        return None

    def _ids_of(self, clause: Clause) -> list[int]:
        source, scope = _through_index(self._table, clause.slot)
        statement = f"SELECT id FROM {source} WHERE {scope} AND {clause.sql} ORDER BY {clause.slot} LIMIT %s"
        return [row_id for (row_id,) in sql.fetch(statement, *clause.values, _FEW + 1)]


def _through_index(table: Table, slot: str | None) -> tuple[str, str]:
    hint = f" INDEXED BY rows_by_{slot or 'id'}" if connection.vendor == "sqlite" else ""
    return f"tables_row{hint}", f'table_id = {table.id} AND "{slot or "text"}" IS NOT NULL'
