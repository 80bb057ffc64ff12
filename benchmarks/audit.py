"""Lists, filters, the dashboard and the export over a large history, on a real server. It needs Linux.

Run: python -m benchmarks.audit [RECORDS] [--keep FOLDER] [--no-export]. A tenth as many runs each have a
model call, and half a card. With DATABASE_URL set, it fills that database, which must be empty.
"""

import argparse
import os
import re
import statistics
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from flowstudio.project.startup import load_django, migrate
from tests.support.flows import create, expense
from tests.support.server import HttpClient, Server

ROUNDS = 5
FLOWS = 20


def paths(api: HttpClient) -> list[str]:
    day = (datetime.now(UTC) - timedelta(80)).date()
    run = api.get(f"audit/?until={day}&action=run.ended").json()["results"][0]["runId"]
    filters = {
        "audit/": [
            *("", "actor=person7", "actor=seldom", "actor=nobody", "action=run.ended", "action=person.added"),
            *("flow=flow-3", f"run={run}", f"since={day}", f"until={day}", f"since={day}&until={day}"),
            *("since=2999-01-01", "actor=person7&flow=flow-3", "actor=person7&action=run.ended"),
            *("q=policy", "q=seldom", "q=invoice+471", "q=nothing", "q=8.471,50", "q=12,480.50"),
            *("q=version", "q=recorded+the+end+of+flow+3", "q=version+signal", "action=flow.*"),
        ],
        "runs/": [
            *("", "flow=flow-3", "status=failed", "status=waiting", "flow=flow-3&status=cancelled"),
            *("mine=true", "attention=true", "q=invoice", "q=nothing", "q=northwind+inv-2026-471"),
            *(f"q={run}", "q=northwind+8.471,50"),
        ],
        "checkpoints/": [
            "",
            "status=open",
            "status=closed&order=closed",
            "mine=true",
            "flow=flow-4",
            "q=nothing",
            "q=12.480,50",
        ],
        "open-cards/": [""],
        "flows/": [""],
        "dashboard/": ["", "days=90", "days=90&flow=flow-4"],
    }
    return [f"{path}?{query}" for path, queries in filters.items() for query in queries]


def time_page(api: HttpClient, path: str) -> None:
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        response = api.get(path).raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    rows = len(response.json().get("results", ()))
    print(
        f"{statistics.median(times):6.0f} ms  (fastest {min(times):4.0f})  {rows:3} rows  {path}", flush=True
    )


def resident_megabytes(server: Server) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) // 1024


def time_export(server: Server, api: HttpClient, form: str) -> None:
    before = most = resident_megabytes(server)
    began, size, lines = time.perf_counter(), 0, 0
    with api.stream("GET", f"audit/export/?format={form}") as response:
        for piece in response.raise_for_status().iter_bytes(2**20):
            size, lines = size + len(piece), lines + piece.count(b"\n")
            most = max(most, resident_megabytes(server))
    print(
        f"export as {form}: {lines:,} lines, {size / 2**20:,.0f} MB in {time.perf_counter() - began:.0f} s; "
        f"the server's memory went from {before} MB to at most {most} MB",
        flush=True,
    )


def build(server: Server, records: int) -> str:
    """Returns the admin's token."""
    admin = server.start().add_user("admin", "admin")
    api = admin.api
    for number in range(FLOWS):
        create(api, expense(id=f"flow-{number}"), publish=True)
        agent = {
            "id": f"agent-{number}",
            "name": "Agent",
            "instructions": "Help.",
            "connection": "c",
            "model": "m",
        }
        api.post("agents/", {"definition": agent}).raise_for_status()
    api.post("flows/flow-0/runs/", {"input": {"amount": 900}}).raise_for_status()
    (card,) = api.get("checkpoints/").json()["results"]
    api.post(f"checkpoints/{card['id']}/answer/", {"value": "Approve"}).raise_for_status()
    server.kill()

    load_django()
    from benchmarks.large_history import fill

    began = time.perf_counter()
    fill(records // 10, records)
    print(f"built in {time.perf_counter() - began:.0f} s", flush=True)
    return admin.token


def main(server: Server, records: int, exports: bool) -> None:
    os.environ["FLOWSTUDIO_DATA_DIR"] = str(server.data_dir)
    token = server.data_dir.with_name("token")  # written last, so it marks a finished build
    if not token.exists():
        if server.data_dir.exists():
            raise SystemExit(f"{server.data_dir} is not a finished build. Remove it, or name another folder.")
        token.write_text(build(server, records))
    load_django()
    migrate()
    from benchmarks.large_history import catch_up

    print(catch_up(), flush=True)
    api = server.start().client(token.read_text())
    for path in paths(api):
        time_page(api, path)
    for form in ("csv", "jsonl") if exports else ():
        time_export(server, api, form)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the data here, or reuse it")
    parser.add_argument("--no-export", action="store_true", help="time only the lists")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        with closing(Server(folder, {})) as made:
            main(made, given.records, not given.no_export)
