import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from flowstudio.database import transactions
from flowstudio.workspaces.models import Workspace
from tests.support.waiting import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(transactions, "_MAX_GROUP_SECONDS", 600)


def add(name):
    return lambda: Workspace.objects.create(name=name)


def at_once(*works, urgent=None):
    """Their errors. On SQLite they all fall into one transaction, in this order."""
    release = threading.Event()

    def write(work):
        try:
            transactions.commit_in_group(transactions.writing()(work), urgent=work is urgent)
        finally:
            connection.close()

    def waiting():
        return len(transactions._waiting) + len(transactions._waiting_urgently)

    transactions._writer.submit(release.wait, 60)
    with ThreadPoolExecutor(len(works)) as pool:
        results = []
        for work in works:
            results.append(pool.submit(write, work))
            eventually(lambda: results[-1].done() or waiting() == len(results))
        release.set()
        return [result.exception() for result in results]


def names():
    return sorted(Workspace.objects.values_list("name", flat=True))


def test_a_write_that_fails_is_undone_alone():
    def half_done():
        add("b")()
        add("a")()

    errors = at_once(add("a"), half_done, add("c"))

    assert [type(error) for error in errors] == [type(None), IntegrityError, type(None)]
    assert names() == ["a", "c"]


def test_nobody_is_told_of_a_commit_that_the_database_rolled_back():
    def as_on_a_full_disk():
        connection.connection.execute("ROLLBACK")
        raise OperationalError("database or disk is full")

    errors = at_once(add("a"), as_on_a_full_disk, add("c"))

    assert isinstance(errors[1], OperationalError)
    assert names() == [name for name, error in zip("abc", errors, strict=True) if error is None]
    assert "c" in names()


def test_on_sqlite_an_urgent_write_goes_first():
    first, second = add("a"), add("b")

    assert at_once(first, second, urgent=second) == [None, None]

    in_order = list(Workspace.objects.order_by("id").values_list("name", flat=True))
    assert in_order == (["b", "a"] if connection.vendor == "sqlite" else ["a", "b"])


def test_a_write_is_announced_only_after_its_commit_and_a_failed_one_never():
    announced = []

    def work(name, fails=False):
        def write():
            Workspace.objects.create(name=name)
            transaction.on_commit(lambda: announced.append((name, connection.in_atomic_block)))
            if fails:
                raise ValueError(name)

        return write

    errors = at_once(work("a"), work("b", fails=True), work("c"))

    assert [error and str(error) for error in errors] == [None, "b", None]
    assert sorted(announced) == [("a", False), ("c", False)]
    assert names() == ["a", "c"]
