"""A bare Django request with one synced commit: the least that a run could cost on this stack."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.urls import path

from benchmarks.load import Job, load, posting
from flowstudio.database.transactions import writing
from flowstudio.project.databases import sqlite
from tests.support.server import free_port


def _store(request: HttpRequest) -> JsonResponse:
    with writing(), connection.cursor() as cursor:
        cursor.execute("INSERT INTO notes VALUES (%s)", [request.body])
    return JsonResponse({"n": 1})


urlpatterns = [path("", _store)]


@contextmanager
def serving() -> Iterator[Job]:
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        server = subprocess.Popen([sys.executable, "-m", __name__, folder, str(port)])
        try:
            job = Job([port], [server.pid], posting("/", {"n": 1}, lambda got: got == {"n": 1}))
            for _ in range(100):
                with suppress(OSError):
                    load(job, 1, 0.5)
                    break
                time.sleep(0.2)
            yield job
        finally:
            server.kill()
            server.wait()


if __name__ == "__main__":
    database = sqlite(Path(sys.argv[1]) / "floor.sqlite3")
    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"], DATABASES={"default": database})
    application = WSGIMiddleware(get_wsgi_application())
    connection.cursor().execute("CREATE TABLE notes (text)")
    uvicorn.run(application, port=int(sys.argv[2]), log_level="error")
