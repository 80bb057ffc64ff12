"""Finds the rows that meet conditions, in any column's order, without reading the whole table.

The databases' statistics mix all tables, so the way is chosen here. If a condition's index shows that few
rows meet it, those are read. Otherwise the order's index is walked, where a match soon turns up. Where none
does, as for recent orders by their numbers, the rows of the narrowest condition are sorted.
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
_SAMPLE = 2_000
_MAX_BATCH = 1_000
_MAX_FILTERS_IN_SQL = 60  # a statement takes only so many values. Each row is tested against all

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
        is_settled = self._ids is not None or self._starts_with_matches()
        self._narrowest = None if is_settled else self._narrowest_slot()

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
        conditions, values = self._conditions()
        where = [conditions]
        if self._slot:
            where.append(f"{self._slot} IS NOT NULL" if slot else f"{self._slot} IS NULL")
        if after:
            beyond = "<" if self._query.descending else ">"
            where.append(f"({slot}, id) {beyond} (%s, %s)" if slot else f"id {beyond} %s")
            values += after if slot else after[1:]
        if self._ids is not None:
            source, scope = "tables_row", f"id IN ({', '.join(map(str, self._ids))})"
        else:
            source, scope = _through_index(self._table, self._narrowest or slot)
        # No index has the order of these expressions, so PostgreSQL does not walk one after all.
        order = self._order(slot and f"{slot} || ''", "id + 0") if self._narrowest else self._order(slot)
        # The ids first, so that only the rows of this batch are read whole.
        ids = f"SELECT id FROM {source} WHERE {scope} AND {' AND '.join(where)} ORDER BY {order} LIMIT {size}"
        rows = f"SELECT {ROW_COLUMNS}, {slot or 'NULL'} FROM tables_row WHERE id IN ({ids})"
        return sql.fetch(f"{rows} ORDER BY {self._order(slot)}", *values)

    def _conditions(self) -> tuple[str, list[object]]:
        filters = self._filters[:_MAX_FILTERS_IN_SQL]
        parts = [f"({' OR '.join(clause.sql for clause in each.clauses) or 'FALSE'})" for each in filters]
        values: list[object] = [
            value for each in filters for clause in each.clauses for value in clause.values
        ]
        return " AND ".join(parts) or "TRUE", values

    def _order(self, slot: str | None, row_id: str = "id") -> str:
        return ", ".join(
            f"{name} {'DESC' if self._query.descending else 'ASC'}" for name in (slot, row_id) if name
        )

    def _starts_with_matches(self) -> bool:
        """Whether a walk in the wanted order soon meets rows that match."""
        if not self._filters:
            return True
        conditions, values = self._conditions()
        source, scope = _through_index(self._table, self._slot)
        first = (
            f"SELECT {conditions} AS matches FROM {source} WHERE {scope} ORDER BY {self._order(self._slot)}"
        )
        statement = f"SELECT count(*) FROM ({first} LIMIT {_SAMPLE}) AS sample WHERE matches"
        return int(sql.fetch(statement, *values)[0][0]) * 100 > _SAMPLE

    def _narrowest_slot(self) -> str | None:
        """That of the condition which fewest rows meet, if sorting those beats walking past the others."""
        clauses = [
            each.clauses[0] for each in self._filters if len(each.clauses) == 1 and each.clauses[0].indexed
        ]
        if any(clause.slot == self._slot for clause in clauses):
            return None  # the walk begins at the first match
        fewest, narrowest = self._table.row_count // 3, None
        for clause in clauses:
            counting = f"SELECT count(*) FROM ({self._ids_meeting(clause)}) AS found"
            if (count := sql.fetch(counting, *clause.values, fewest)[0][0]) < fewest:
                fewest, narrowest = count, clause.slot
        return narrowest

    def _few_ids(self) -> set[int] | None:
        """The rows that may meet some condition, if there is one that few do."""
        indexed = [each for each in self._filters if all(clause.indexed for clause in each.clauses)]
        # A part of a text is the slowest to look for.
        for each in sorted(indexed, key=lambda each: sum(" LIKE " in clause.sql for clause in each.clauses)):
            ids: set[int] = set()
            for clause in each.clauses:
                ids.update(
                    row_id for (row_id,) in sql.fetch(self._ids_meeting(clause), *clause.values, _FEW + 1)
                )
                if len(ids) > _FEW:
                    break
            else:
                return ids
        return None

    def _ids_meeting(self, clause: Clause) -> str:
        """The statement takes the clause's values, and then a limit."""
        source, scope = _through_index(self._table, clause.slot)
        return f"SELECT id FROM {source} WHERE {scope} AND {clause.sql} ORDER BY {clause.slot} LIMIT %s"


def _through_index(table: Table, slot: str | None) -> tuple[str, str]:
    hint = f" INDEXED BY rows_by_{slot or 'id'}" if connection.vendor == "sqlite" else ""
    return f"tables_row{hint}", f'table_id = {table.id} AND "{slot or "text"}" IS NOT NULL'
