import sqlite3
from contextlib import closing

import psycopg
import pytest
from filelock import FileLock

from tests.release.waiting_runs import RELEASES, copy_of, finish

pytestmark = pytest.mark.postgres


def tables_of(server):
    with psycopg.connect(server.environment["DATABASE_URL"]) as database:
        return database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()


def rename_workspace(server, name):
    with closing(sqlite3.connect(server.data_dir / "flowstudio.sqlite3")) as database, database:
        database.execute("UPDATE workspaces_workspace SET name = ?", [name])


def refusal(server, *arguments):
    refused = server.command(*map(str, arguments))
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False), refused.stderr
    return refused.stderr


def test_waiting_runs_move_to_postgresql_all_or_nothing_and_only_one_copy_can_run(
    installation, service, model
):
    old, new = installation(), installation(postgres=True)
    copy_of(RELEASES[-1], old.data_dir, service, model)

    with FileLock(old.data_dir / "serve.lock"):  # as its server holds it
        assert "already running" in refusal(new, "move", old.data_dir)
    rename_workspace(old, "x" * 200)  # too long for PostgreSQL, in the last table to be loaded
    assert "workspaces_workspace could not be loaded" in refusal(new, "move", old.data_dir)
    assert (tables_of(new), (old.data_dir / "moved.txt").exists()) == ([], False)
    rename_workspace(old, "default")

    before = (old.data_dir / "flowstudio.sqlite3").read_bytes()
    moved = new.command("move", str(old.data_dir))
    assert moved.returncode == 0, moved.stderr
    assert (old.data_dir / "flowstudio.sqlite3").read_bytes() == before
    assert "was moved to the PostgreSQL database" in refusal(old, "serve", "--port", 0)
    assert "was moved" in refusal(new, "move", old.data_dir)
    (old.data_dir / "moved.txt").unlink()
    assert "is not empty" in refusal(new, "move", old.data_dir)

    finish(RELEASES[-1], new, service, model)
