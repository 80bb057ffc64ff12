from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from flowstudio.project.migrations_state import Migrations

# Values are as SQLite stores them, which PostgreSQL reads as well.
Row = Sequence[str | int | float | None]


@dataclass(frozen=True)
class Contents:
    """An installation at one moment. It uses no model, so it serves for the tables of any release."""

    migrations: Migrations
    keys: dict[str, str]
    tables: dict[str, list[str]]  # each one's columns
    rows: Callable[[str], Iterator[Row]]
    open_file: Callable[[str], IO[bytes]]  # raises FileNotFoundError

    def columns(self, table: str, *names: str) -> Iterator[Row]:
        if table in self.tables:
            places = [self.tables[table].index(name) for name in names]
            yield from ([row[place] for place in places] for row in self.rows(table))

    def column(self, table: str, name: str) -> Iterator[str]:
        return (str(value) for (value,) in self.columns(table, name) if value)

    def file_names(self) -> Iterator[str]:
        return self.column("files_file", "content")

    def holds_data(self) -> bool:
        """A server that was merely started has made tables, but no workspace."""
        return bool(list(self.column("workspaces_workspace", "id")))
