"""Fills a stopped embedded installation with copies of real waiting runs. Their hashes do not verify."""

import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import UUID

from flowstudio.project.data_folder import DATABASE

_TABLES = ["runs_run", "runs_runpart", "runs_commit", "runs_openeffect", "checkpoints_checkpoint"]


def multiply(data_dir: Path, run_id: str, copies: int) -> None:
    original = UUID(run_id).hex
    # Ids begin with their time, so the copies come just before the original, as older runs would.
    copy_id = f"printf('%012x%s', {int(original[:12], 16)} - {copies} + n, '{original[12:]}')"
    numbers = f"WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {copies})"
    with closing(sqlite3.connect(data_dir / DATABASE, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-1000000")
        for table in _TABLES:
            columns = {
                name: copy_id if name in ("id", "run_id", "request_id") else f'"{name}"'
                for _, name, kind, *_ in database.execute(f"PRAGMA table_info({table})")
                if (name, kind.lower()) != ("id", "integer")
            }
            if table == "runs_run":
                columns["number"] = "-1 - n"  # so that no real request has it
            names, key = ", ".join(f'"{name}"' for name in columns), "id" if table == "runs_run" else "run_id"
            database.execute(
                f"CREATE TEMP TABLE originals AS SELECT * FROM {table} WHERE {key} = '{original}'"
            )
            database.execute(
                f"{numbers} INSERT INTO {table} ({names}) "
                f"SELECT {', '.join(columns.values())} FROM numbers CROSS JOIN originals"
            )
            database.execute("DROP TABLE originals")
        database.execute("PRAGMA journal_mode=WAL")
