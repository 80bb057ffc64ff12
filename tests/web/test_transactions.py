import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, OperationalError, connection

from flowstudio.database import transactions
from flowstudio.workspaces.models import Workspace
from tests.support.waiting import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def add(name):
    return lambda: Workspace.objects.create(name=name)


def at_once(*works):
    """Their errors. On SQLite they all fall into one transaction, in this order."""
    release = threading.Event()

    def write(work):
        try:
            transactions.commit_in_group(work)
        finally:
            connection.close()

    transactions._writer.submit(release.wait, 60)
    with ThreadPoolExecutor(len(works)) as pool:
        results = []
        for work in works:
            results.append(pool.submit(write, work))
            eventually(lambda: results[-1].done() or len(transactions._waiting) == len(results))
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
