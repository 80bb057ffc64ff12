"""Real threads on the real database. Set DATABASE_URL to run them on PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.support.cast import ApiClient


def race(rivals, turn):
    """Each round has another rival come to the line last, which tends to let it go first."""
    line = threading.Barrier(len(rivals), timeout=60)

    def run(rival):
        line.wait()
        try:
            return rival()
        finally:
            connection.close()

    names = list(rivals)[turn % len(rivals) :] + list(rivals)[: turn % len(rivals)]
    with ThreadPoolExecutor(len(rivals)) as pool:
        return dict(zip(names, pool.map(run, map(rivals.get, names)), strict=True))


@pytest.fixture
def post(api):
    def post(person, path, body=None):
        client = ApiClient(api(person).token)
        return lambda: client.post(path, body).status_code

    return post
