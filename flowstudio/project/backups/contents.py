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

    def column(self, table: str, name: str) -> Iterator[str]:
        if table in self.tables:
            place = self.tables[table].index(name)
            yield from (str(row[place]) for row in self.rows(table) if row[place])

    def file_names(self) -> Iterator[str]:
        return self.column("files_file", "content")

    def holds_data(self) -> bool:
        """A server that was merely started has made tables, but no workspace."""
        return bool(list(self.column("workspaces_workspace", "id")))
