"""Reads a large table on a real server, and imports and exports while others write.

Run: python -m benchmarks.tables [ROWS] [--imported ROWS] [--keep FOLDER]. With DATABASE_URL set, it fills
that database, which must be empty.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import psutil

from flowstudio.database.chunks import chunked
from flowstudio.files.tables.writing import write_csv
from flowstudio.language import codec
from flowstudio.project.startup import load_django
from tests.support.flows import create, expense
from tests.support.server import HttpClient, Server

ROUNDS = 5
LOOK_UPS = 300
ORDERS = {
    "id": "orders",
    "name": "Orders",
    "key": "number",
    "columns": [
        {"name": "number", "type": "text"},
        {"name": "supplier", "type": "text"},
        {"name": "amount", "type": "number", "currency": "EUR"},
        {"name": "due", "type": "date"},
        {"name": "state", "type": "choice", "options": ["open", "paid", "disputed"]},
        {"name": "note", "type": "text", "required": False},
    ],
}


def orders(first: int, count: int) -> Iterator[dict[str, Any]]:
    """Later orders are due later, which is the hard case for a filter on the date."""
    dice = random.Random(first)
    for number in range(first, first + count):
        yield {
            "number": f"PO-{number:07}",
            "supplier": f"Supplier {dice.randrange(5_000)} GmbH",
            "amount": Decimal(dice.randrange(10**7)) / 100,
            "due": str(date(2020, 1, 1) + timedelta(number // 500)),
            "state": dice.choices(["open", "paid", "disputed"], [200, 799, 1])[0],
        } | ({"note": f"Call about item {dice.randrange(10**6)}"} if number % 10 == 0 else {})


def queries(rows: int) -> list[dict[str, Any]]:
    def where(column: str, operator: str, value: object = None) -> list[dict[str, object]]:
        return [{"column": column, "operator": operator, "value": value}]

    recent = where("due", "at-least", next(orders(rows * 9 // 10, 1))["due"])
    return [
        {},
        {"sort": "-amount"},
        {"sort": "supplier"},
        {"where": {"state": "disputed"}},
        {"where": {"state": "paid"}, "sort": "-amount"},
        {"where": {"supplier": "Supplier 77 GmbH"}, "sort": "due"},
        {"where": where("amount", "greater-than", 99_000)},
        {"where": recent},
        {"where": recent, "sort": "number"},
        {"where": recent + where("state", "equals", "open"), "sort": "-amount"},
        {"where": where("supplier", "contains", "4711")},
        {"where": where("supplier", "contains", "nobody")},
        {"where": where("note", "absent")},
        {"q": "PO-0004711"},
        {"q": "gmbh"},
    ]


def milliseconds(request: Callable[[], Any]) -> float:
    began = time.perf_counter()
    request().raise_for_status()
    return 1000 * (time.perf_counter() - began)


def build(server: Server, rows: int) -> str:
    """Gives the admin's token."""
    admin = server.start().add_user("admin", "admin")
    admin.api.post("tables/", ORDERS).raise_for_status()
    create(admin.api, expense(), publish=True)
    server.kill()
    load_django()
    from django.db import connection, transaction

    from flowstudio.tables import storage
    from flowstudio.tables.cells import key_from
    from flowstudio.tables.models import Table

    table, began = Table.objects.get(), time.perf_counter()
    for chunk in chunked(orders(0, rows), 20_000):
        new = [
            storage.Edit(storage.StoredRow(0, key_from(table, row["number"]), 0, None), row) for row in chunk
        ]
        with transaction.atomic():
            storage.write(table, new, storage.Origin("admin"))
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would within minutes
    print(f"built {rows:,} rows in {time.perf_counter() - began:.0f} s", flush=True)
    return admin.token


def time_reads(api: HttpClient, rows: int) -> None:
    dice = random.Random(1)
    times = sorted(
        milliseconds(lambda: api.get(f"tables/orders/rows/PO-{dice.randrange(rows):07}/"))
        for _ in range(LOOK_UPS)
    )
    print(f"{statistics.median(times):6.1f} ms  (slowest {max(times):.1f})  a row by its key")
    for query in queries(rows):
        spelled = {
            key: value if isinstance(value, str) else codec.dumps(value) for key, value in query.items()
        }
        path = f"tables/orders/rows/?{urlencode(spelled | {'limit': 100})}"
        median = statistics.median(milliseconds(lambda path=path: api.get(path)) for _ in range(ROUNDS))
        found = len(api.get(path).json()["results"])
        print(f"{median:6.1f} ms  {found:3} rows  {codec.dumps(query)}", flush=True)


def meanwhile(server: Server, token: str, what: str, work: Callable[[], object]) -> None:
    """Starts a run every 50 ms during the work, and watches the server's memory."""
    api, memory = server.client(token), psutil.Process(server.process.pid).memory_info
    times, sizes, began = [], [memory().rss], time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not times or not working.done():
            times.append(milliseconds(lambda: api.post("flows/expense/runs/", {"input": {"amount": 1}})))
            sizes.append(memory().rss)
            time.sleep(0.05)
        working.result()
    print(
        f"{what}: {time.perf_counter() - began:.0f} s and {(max(sizes) - sizes[0]) / 2**20:.0f} MB more. "
        f"{len(times)} starts: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms",
        flush=True,
    )


def time_import_and_export(server: Server, token: str, count: int) -> None:
    api = server.client(token)
    api.timeout = None
    first = api.get("tables/orders/").json()["rowCount"]
    sheet = write_csv([column["name"] for column in ORDERS["columns"]], list(orders(first, count)))
    asked = {"file": api.post("files/", files={"file": ("orders.csv", sheet)}).json()["id"]}

    def preview() -> None:
        seen = api.post("tables/orders/imports/preview/", asked).raise_for_status().json()
        assert seen["added"] == count, seen["leftOut"][:1]
        asked["digest"] = seen["digest"]

    def apply() -> None:
        job = api.post("tables/orders/imports/", asked).raise_for_status().json()
        while job["status"] in ("checking", "applying"):
            time.sleep(0.5)
            job = api.get(f"tables/orders/imports/{job['id']}/").json()
        assert job["added"] == count, job

    def export() -> None:
        with api.stream("GET", "tables/orders/export/?format=csv") as reply:
            assert sum(1 for _ in reply.iter_lines()) == 1 + first + count

    meanwhile(server, token, f"the preview of {count:,} rows", preview)
    meanwhile(server, token, "their import", apply)
    meanwhile(server, token, f"the export of all {first + count:,} as CSV", export)


def main(server: Server, rows: int, imported: int) -> None:
    os.environ["FLOWSTUDIO_DATA_DIR"] = str(server.data_dir)
    token = server.data_dir.with_name("token")  # written last, so it marks a finished build
    if not token.exists():
        if server.data_dir.exists():
            raise SystemExit(f"{server.data_dir} is not a finished build. Remove it, or name another folder.")
        token.write_text(build(server, rows))
    api = server.start().client(token.read_text())
    time_reads(api, rows)
    if imported:
        time_import_and_export(server, token.read_text(), imported)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=1_000_000)
    parser.add_argument(
        "--imported", type=int, default=100_000, metavar="ROWS", help="0 leaves the import out"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the data here, or reuse it")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        with closing(Server(folder, {})) as made:
            main(made, given.rows, given.imported)
