"""What callers are told when the disk is full or the database is lost."""

import asyncio
import socket
import sqlite3
from contextlib import closing
from functools import partial

import psutil
import psycopg
import pytest
from django.db import connection

from flowstudio.database.outages import outage_behind
from flowstudio.project.outage_guard import guard_against_outages
from flowstudio.workspaces import tokens

NO_ROOM, NO_DATABASE = "cannot write to its disk", "cannot use its database"


def raised_by(work):
    try:
        work()
    except Exception as error:
        return error
    pytest.fail("Nothing was raised.")


def overfill_sqlite():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("PRAGMA max_page_count=2; CREATE TABLE t AS SELECT zeroblob(100000)")


def connect_in_vain():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        psycopg.connect(host="127.0.0.1", port=deaf.getsockname()[1])


@pytest.mark.needs("prlimit")  # which only Linux has
def test_a_full_disk_refuses_uploads_of_any_size_until_there_is_room(server):
    ann = server.add_user("ann", "admin").api
    limit = partial(psutil.Process(server.process.pid).rlimit, psutil.RLIMIT_FSIZE)
    unlimited = limit()

    def upload(size):
        return ann.post("files/", files={"file": ("scan.bin", b"x" * size)})

    limit((0, unlimited[1]))
    for refused in (upload(10), upload(1_100_000)):  # the second is too large to wait in memory
        assert (refused.status_code, NO_ROOM in refused.json()["detail"]) == (503, True)
    limit(unlimited)
    assert [upload(10).status_code, upload(1_100_000).status_code] == [201, 201]


@pytest.mark.parametrize(("failure", "told"), [(overfill_sqlite, NO_ROOM), (connect_in_vain, NO_DATABASE)])
def test_an_outage_is_a_503_that_names_its_kind(cast, api, monkeypatch, failure, told):
    admin = api(cast.admin)
    monkeypatch.setattr(tokens, "create_token", lambda *_, **__: failure())
    answer = admin.post("tokens/", {"name": "x"})
    assert (answer.json()["status"], told in answer.json()["detail"]) == (503, True)


def test_a_page_says_so_too(cast, client, monkeypatch):
    client.force_login(cast.admin)
    client.raise_request_exception = False
    monkeypatch.setattr("django.contrib.auth.get_user", lambda _: connect_in_vain())
    page = client.get("/flows/")
    assert (page.status_code, NO_DATABASE in page.text) == (503, True)


def test_an_outage_is_found_behind_a_failed_clean_up():
    def clean_up_badly():
        try:
            overfill_sqlite()
        finally:
            raise RuntimeError("No transaction is active.")

    assert NO_ROOM in outage_behind(raised_by(clean_up_badly))


def test_a_wrong_query_is_no_outage(db):
    assert outage_behind(raised_by(lambda: connection.cursor().execute("SELECT * FROM nowhere"))) is None


@pytest.mark.postgres
def test_a_session_that_postgresql_ended_is_an_outage(db):
    with psycopg.connect(**connection.get_connection_params()) as doomed:
        error = raised_by(lambda: doomed.execute("SELECT pg_terminate_backend(pg_backend_pid())"))
    assert NO_DATABASE in outage_behind(error)


def sent_on_a_socket(failure, *first):
    sent = []

    async def application(scope, receive, send):
        for message in first:
            await send(message)
        failure()

    async def send(message):
        sent.append(message)

    asyncio.run(guard_against_outages(application)({"type": "websocket"}, None, send))
    return sent


def test_a_socket_is_told_to_try_again_later_and_a_bug_is_not_hidden():
    assert sent_on_a_socket(connect_in_vain)[0]["status"] == 503
    assert sent_on_a_socket(connect_in_vain, {"type": "websocket.accept"})[1]["code"] == 1013
    with pytest.raises(ZeroDivisionError):
        sent_on_a_socket(lambda: 1 / 0)
