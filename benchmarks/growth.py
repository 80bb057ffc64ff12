"""Time and storage of live runs ten times the size, on a real server. Run: python -m benchmarks.growth"""

import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks import flows
from flowstudio.language.values import JsonObject
from tests.support.flows import create
from tests.support.server import HttpClient, Server
from tests.support.service import Service

SMALL_ROUNDS = 3


def stored_bytes(server: Server) -> int:
    """The bytes of every row and index entry. Whole pages would be too coarse for a small run."""
    with closing(sqlite3.connect(server.data_dir / "flowstudio.sqlite3")) as database:
        return int(database.execute("SELECT sum(payload) FROM dbstat").fetchone()[0])


def cpu_seconds(server: Server) -> float:
    """Reads the clock that Linux keeps for each process."""
    return time.clock_gettime((~server.process.pid << 3) | 2)


def measure(server: Server, api: HttpClient, flow: str, given: JsonObject) -> tuple[float, float, float]:
    before, cpu, began = stored_bytes(server), cpu_seconds(server), time.perf_counter()
    run = api.post(f"flows/{flow}/runs/?wait=300", {"input": given}).json()
    while run["status"] in ("running", "waiting"):
        cards = api.get(f"checkpoints/?status=open&run={run['id']}").json()["results"]
        for card in cards:
            api.post(f"checkpoints/{card['id']}/answer/", {"value": True}).raise_for_status()
        time.sleep(0 if cards else 0.25)
        run = api.get(f"runs/?flow={flow}&limit=1").json()["results"][0]
    assert run["status"] == "completed", run
    return time.perf_counter() - began, cpu_seconds(server) - cpu, (stored_bytes(server) - before) / 1000


def compare(
    server: Server, api: HttpClient, what: str, small: tuple[str, JsonObject], large: tuple[str, JsonObject]
) -> None:
    """The large run stands between small ones, so that a machine whose speed drifts affects both alike."""
    smalls = [measure(server, api, *small) for _ in range(SMALL_ROUNDS - 1)]
    larges = measure(server, api, *large)
    smalls.append(measure(server, api, *small))
    medians = map(statistics.median, zip(*smalls, strict=True))
    figures = zip(("s", "CPU-s", "kB"), medians, larges, strict=True)
    told = (f"{less:,.2f} to {more:,.2f} {unit} ({more / less:.1f} times)" for unit, less, more in figures)
    print(f"{what}: {', '.join(told)}", flush=True)


def main(server: Server) -> None:
    api = server.add_user("admin", "admin").api
    post = {"kind": "tool", "tool": "http.request", "input": {"url": Service().url, "method": "POST"}}
    keep = {"kind": "tool", "tool": "data.set", "input": {"n": "{{$.item.n}}"}}
    card = {"kind": "checkpoint", "question": "Pay {{$.item.n}}?", "form": "yes-no"}
    maps = [("values", keep, 1), ("calls", post, 1), ("calls-by-ten", post, 10), ("cards", card, 1000)]
    for name, step, concurrency in maps:
        create(api, flows.each(name, step, concurrency), publish=True)
        lists = [{"items": [{"n": n, "text": "x" * 100} for n in range(size)]} for size in (100, 1000)]
        compare(server, api, f"map of {name}, 100 to 1,000 items", *((name, given) for given in lists))
    for shape in (flows.chain, flows.timers):
        ids = [create(api, shape(size), publish=True)["id"] for size in (1000, 10_000)]
        for one in ids:  # a version is checked and loaded once, at its first run
            run = api.post(f"flows/{one}/runs/", {"input": {"n": 1}}).json()["id"]
            api.post(f"runs/{run}/cancel/")
        compare(server, api, f"{shape.__name__}, 1,000 to 10,000 steps", *((one, {"n": 1}) for one in ids))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server(Path(folder), {"FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1"})) as running,
    ):
        main(running.start())
