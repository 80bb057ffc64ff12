"""A register's columns: those of every request, and the sources of all its versions side by side."""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any, NamedTuple

from django.db.models import F, Func, TextField, Value

from flowstudio.flows.models import Flow
from flowstudio.language.values import Json, JsonObject
from flowstudio.register.indexing import sources_for
from flowstudio.register.models import Entry, Register
from flowstudio.register.sources import ColumnType, Source
from flowstudio.web.problems import Problem

_TYPE_NOTES = {"number": "number", "date": "date", "boolean": "yes or no", "file": "file", "list": "list"}


class _Member(Func):
    """One text of a JSON column. Django's own look-up reads the JSON several times on SQLite."""

    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="JSON_EXTRACT(%(expressions)s)", arg_joiner=", '$.' || "
        )

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="(%(expressions)s::text)", arg_joiner=" ->> ")


class Column(NamedTuple):
    place: tuple[str, ...]  # in a result's `values`
    label: str
    type: ColumnType
    source: Source | None = None  # without one, it is the entry's attribute whose name follows the `$`
    former: bool = False  # the published version does not have it

    @property
    def key(self) -> str:
        return ".".join(self.place)

    @property
    def currency(self) -> str | None:
        return self.source.currency if self.source else None

    @property
    def has_total(self) -> bool:
        return self.type == "number" and self.source is not None

    @property
    def cell(self) -> F | Func:
        if self.source is None:
            return F(self.key[1:])
        return _Member("numbers" if self.type == "number" else "texts", Value(self.source.slot))

    def value_in(self, entry: Entry) -> Json:
        return entry.values.get(self.source.slot) if self.source else getattr(entry, self.key[1:])


NUMBER = Column(("$number",), "Number", "number")
BUILT_IN = [
    NUMBER,
    Column(("$requester",), "Requester", "person"),
    Column(("$sent",), "Sent", "date"),
    Column(("$ended",), "Ended", "date"),
    Column(("$status",), "Status", "choice"),
    Column(("$outcome",), "Result", "choice"),
]


class Columns:
    def __init__(self, flow: Flow, register: Register) -> None:
        self.own: list[Column] = []
        self._by_key = {column.key: column for column in BUILT_IN}
        self._groups = set[str]()  # the keys under which `values` has an object
        published = sources_for(flow, register, flow.published_id) if flow.published_id else []
        newest_first = sorted(register.sources, key=int, reverse=True)
        others = (Source.model_validate(kept) for number in newest_first for kept in register.sources[number])
        sources: dict[str, Source] = {}
        for source in chain(published, others):
            sources.setdefault(source.slot, source)
        current = {source.slot for source in published}
        for slot, source in sources.items():
            self._add(source, former=bool(published) and slot not in current)

    def __iter__(self) -> Iterator[Column]:
        return iter(self._by_key.values())

    def __getitem__(self, key: str) -> Column:
        if key not in self._by_key:
            raise Problem(422, f"This register has no column “{key[:200]}”.")
        return self._by_key[key]

    def values_of(self, entry: Entry) -> JsonObject:
        """Shaped as the start form's input is. What was left empty is left out."""
        values: JsonObject = {}
        for column in self.own:
            if (value := column.value_in(entry)) is not None:
                holder = values
                for key in column.place[:-1]:
                    holder = holder.setdefault(key, {})
                holder[column.place[-1]] = value
        return values

    def _add(self, source: Source, *, former: bool) -> None:
        """A name that another column has, as after a change of currency, gets a note in brackets."""
        first, *rest = source.keys
        note = source.currency or _TYPE_NOTES.get(source.type, "text")
        notes = chain(["", " (latest)" if source.picked else "", f" ({note})"], (f" ({n})" for n in count(2)))
        place = next(place for added in notes if self._is_free(place := (first + added, *rest)))
        is_taken = any(column.label == source.label for column in self)
        label = f"{source.label} ({note})" if is_taken and former else source.label
        column = Column(place, label, source.type, source, former)
        self.own.append(column)
        self._by_key[column.key] = column
        self._groups.update(_around(place))

    def _is_free(self, place: tuple[str, ...]) -> bool:
        key = ".".join(place)
        return key not in self._groups and self._by_key.keys().isdisjoint([key, *_around(place)])


def _around(place: tuple[str, ...]) -> list[str]:
    return [".".join(place[:length]) for length in range(1, len(place))]
