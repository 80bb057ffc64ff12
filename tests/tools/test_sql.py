import asyncio
import os
import sqlite3
import uuid
from decimal import Decimal
from urllib.parse import urlsplit

import pytest
from django.db import connection

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.language.failures import StepError
from flowstudio.tools import registry
from tests.support.flows import flow
from tests.support.server import PostgresDatabases

pytestmark = pytest.mark.django_db(transaction=True)
NASTY = "'); DROP TABLE bills; -- :x %s"


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)])
def query(request, api, cast, tmp_path, monkeypatch):
    """Through the connections “reader”, “writer” and “own”."""
    monkeypatch.setenv("FLOWSTUDIO_SQLITE_DIR", str(tmp_path))
    databases = PostgresDatabases(os.environ.get("DATABASE_URL"))
    if request.param == "sqlite":
        (tmp_path / "erp.db").touch()
        sqlite3.connect(tmp_path / "own.db").execute("CREATE TABLE runs_runpart (x)").connection.close()
        theirs, own, secrets = {"file": "erp.db"}, {"file": "own.db"}, {}
    else:
        url = urlsplit(databases.create())
        monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", url.hostname)
        theirs = {
            "host": url.hostname,
            "port": url.port or 5432,
            "database": url.path[1:],
            "user": url.username,
        }
        own, secrets = (
            theirs | {"database": connection.settings_dict["NAME"]},
            {"password": url.password or ""},
        )
    for name, settings in (("reader", theirs), ("writer", theirs | {"allowChanges": True}), ("own", own)):
        body = {"name": name, "kind": request.param, "settings": settings, "secrets": secrets}
        assert api(cast.admin).post("connections/", body).status_code == 201

    def query(name, text, changes=False, **parameters):
        given = {"connection": name, "query": text, "parameters": parameters, "changesData": changes}
        call = registry.ToolCall(cast.workspace.id, str(uuid.uuid4()), "key", 20_000)
        return asyncio.run(registry.perform("sql.query", given, call))

    query.kind = request.param
    query("writer", "CREATE TABLE bills (id bigint, note text, total numeric, due date)", True)
    yield query
    databases.drop_all()


def test_values_are_bound_and_come_back_exact(query):
    bill = {"id": 9007199254740993, "note": NASTY, "total": Decimal("250.1"), "due": "2026-04-03"}
    assert query("writer", "INSERT INTO bills VALUES (:id, :note, :total, :due)", True, **bill)["count"] == 1
    found = query(
        "reader", "SELECT *, ':id%' AS t FROM bills WHERE note = :note AND total > :n", note=NASTY, n=250
    )
    assert found == {"rows": [bill | {"t": ":id%"}], "count": 1}
    with pytest.raises(StepError, match="needs the value “note”"):
        query("reader", "SELECT :note")


def test_nothing_is_changed_unless_both_the_step_and_the_connection_allow_it(query, tmp_path):
    insert = "INSERT INTO bills (id) VALUES (1)"
    for attempt in (
        ("reader", insert, True),
        ("writer", insert),
        ("writer", f"WITH one AS (SELECT 1) {insert} RETURNING id"),
        ("writer", f"SELECT 1; COMMIT; {insert}"),
        ("writer", f"{insert}; {insert}", True),
        ("writer", f"ATTACH '{tmp_path}/own.db' AS own", True),
    ):
        with pytest.raises(StepError):
            query(*attempt)
    assert query("reader", "SELECT * FROM bills") == {"rows": [], "count": 0}


def test_flowstudios_own_database_and_one_that_is_not_listed_are_refused(query, monkeypatch):
    with pytest.raises(StepError, match="Flowstudio itself"):
        query("own", "SELECT 1")
    setting = "FLOWSTUDIO_SQLITE_DIR" if query.kind == "sqlite" else "FLOWSTUDIO_PRIVATE_HOSTS"
    monkeypatch.delenv(setting)
    with pytest.raises(StepError, match=setting):
        query("reader", "SELECT 1")


@pytest.mark.parametrize("given", [{"connection": "erp", "query": "SELECT {{$.x}}"}, "{{$.x}}"])
def test_a_value_inside_the_query_is_a_fault(given):
    step = {"name": "s", "kind": "tool", "tool": "sql.query", "input": given}
    assert [fault.code for fault in check(flow("f", step), Catalog(tools=registry.signatures())).faults] == [
        "bad-input"
    ]
