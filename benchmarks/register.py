"""The register of a flow with many requests, on a real server. It needs Linux.

Run: python -m benchmarks.register [REQUESTS] [--no-export]. With DATABASE_URL set, it fills that database,
which must be empty. The requests are copies of a real one, and the server makes their entries itself.
"""

import argparse
import os
import random
import tempfile
import threading
import time
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

from benchmarks.audit import resident_megabytes, time_page
from flowstudio.language import codec
from flowstudio.language.values import JsonObject
from flowstudio.project.startup import load_django
from tests.support.flows import create, flow
from tests.support.server import HttpClient, Server

REGISTER = "flows/invoice/register/"
TEAMS = ["Sales", "Support", "Finance", "Workshop", "Legal"]
FIELDS = [
    *({"name": name, "type": "text"} for name in ("supplier", "reference", "purpose")),
    *({"name": name, "type": "number", "currency": "EUR"} for name in ("amount", "tax")),
    {"name": "freight", "type": "number", "currency": "USD"},
    {"name": "team", "type": "choice", "options": TEAMS},
    {"name": "due", "type": "date"},
]
_dice = random.Random(17)


def invoice(number: int) -> JsonObject:
    return {
        "supplier": f"Supplier {_dice.randrange(2_000)} Ltd",
        "reference": f"INV-2026-{number}",
        "purpose": "Paper and toner for the second floor, as agreed by telephone",
        **{name: Decimal(_dice.randrange(1_000_000)) / 100 for name in ("amount", "tax", "freight")},
        "team": _dice.choice(TEAMS),
        "due": f"2026-{_dice.randint(1, 12):02}-{_dice.randint(1, 28):02}",
    }


def fill(requests: int, first: JsonObject) -> Decimal:
    """Gives the sum of all amounts."""
    from django.db import connection, transaction

    from benchmarks.large_history import SPAN_MS, copy_rows, db_key
    from flowstudio.runs.models import Commit, RequestCounter, Run
    from flowstudio.runs.new_runs import new_id

    run, commit = Run.objects.get(), Commit.objects.get()
    numbers = range(2, requests + 1)
    starts = {n: run.started_at - SPAN_MS + SPAN_MS * n // requests for n in numbers}
    ids, inputs = {n: db_key(new_id(starts[n])) for n in numbers}, {n: invoice(n) for n in numbers}
    started, *later = codec.loads(commit.events)
    run.register_stale = True
    with transaction.atomic():
        keys = ({"id": ids[n], "request_id": ids[n], "number": n, "started_at": starts[n]} for n in numbers)
        copy_rows(run, keys)
        events = ((n, codec.dumps([started | {"input": inputs[n]}, *later])) for n in numbers)
        copy_rows(commit, ({"run_id": ids[n], "events": text} for n, text in events))
        RequestCounter.objects.update(last=requests)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as its autovacuum would have by then
    return Decimal(sum(given["amount"] for given in (first, *inputs.values())))


def paths() -> list[str]:
    def where(column: str, operator: str, value: object) -> str:
        return f"filter={quote(codec.dumps([{'column': column, 'operator': operator, 'value': value}]))}"

    queries = ["", "status=completed", "sort=-amount", "sort=supplier", "q=supplier+471", "q=nothing"]
    queries += [where("amount", "at-least", 5_000), f"{where('team', 'equals', 'Sales')}&sort=due"]
    groups = [f"groups/?groupBy={column}" for column in ("team", "supplier", "due")]
    return [REGISTER + rest for rest in (*(f"?{query}" for query in queries), *groups)]


def time_export(server: Server, api: HttpClient, form: str) -> None:
    """The file is made before its first byte is sent, so memory is watched from another thread."""
    sizes, done = [resident_megabytes(server)], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            sizes.append(resident_megabytes(server))

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    size = len(api.get(f"{REGISTER}export/?format={form}", timeout=None).raise_for_status().content)
    done.set()
    print(
        f"export as {form}: {size / 2**20:,.0f} MB in {time.perf_counter() - began:.0f} s; "
        f"the server's memory went from {sizes[0]} MB to at most {max(sizes)} MB",
        flush=True,
    )


def main(server: Server, requests: int, exports: bool) -> None:
    os.environ["FLOWSTUDIO_DATA_DIR"] = str(server.data_dir)
    admin, first = server.start().add_user("admin", "admin"), invoice(1)
    create(admin.api, flow("invoice", input=FIELDS), publish=True)
    admin.api.post("flows/invoice/runs/", {"input": first}).raise_for_status()
    server.kill()
    load_django()
    total = fill(requests, first)

    api, began = server.start().client(admin.token), time.perf_counter()
    page = codec.loads(api.get(REGISTER, timeout=None).raise_for_status().content)
    assert (page["count"], page["totals"]["amount"]) == (requests, total), page["totals"]
    print(
        f"{requests:,} entries made in {time.perf_counter() - began:.0f} s, as after an upgrade", flush=True
    )
    for path in paths():
        time_page(api, path)
    for form in ("csv", "xlsx") if exports else ():
        time_export(server, api, form)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", nargs="?", type=int, default=100_000)
    parser.add_argument("--no-export", action="store_true", help="time only the pages")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(Server(Path(folder), {})) as made:
        main(made, given.requests, not given.no_export)
