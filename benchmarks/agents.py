"""Many agent runs at once against a model that takes 2 s, and how long a checkpoint answer takes meanwhile.

Run: python -m benchmarks.agents [RUNS]
"""

import multiprocessing
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.load import cpu_seconds, request
from benchmarks.setups import Setup, embedded
from tests.support.definitions import an_agent
from tests.support.flows import create, expense, flow
from tests.support.model_server import ModelServer, says

MODEL_SECONDS = 2
CARDS = 100
REPLY = "This is a reply of some twenty words, which is sent word by word, as a real model would send it."


def post(port: int, token: str, path: str, body: Any) -> Any:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        return request(connection, "POST", f"/api/v1/{path}", body, {"Authorization": f"Bearer {token}"})[0]


def answer_cards(port: int, token: str, cards: list[str], line: Connection) -> None:
    """In a process of its own, so that the threads of the scripted model do not slow the stopwatch."""
    post(port, token, f"checkpoints/{cards.pop()}/answer/", {"value": "Approve"})  # warms it up
    line.send("ready")
    took = []
    while cards and not line.poll(0.2):
        began = time.perf_counter()
        post(port, token, f"checkpoints/{cards.pop()}/answer/", {"value": "Approve"})
        took.append(1000 * (time.perf_counter() - began))
    line.send(took)


def prepare(setup: Setup) -> list[str]:
    """Gives the open cards."""
    model, api = ModelServer(), setup.admin.api
    model.answer = lambda _: says(REPLY, delay=MODEL_SECONDS)
    api.post("connections/", model.connection(name="ai")).raise_for_status()
    api.post("agents/", {"definition": an_agent("clerk")}).raise_for_status()
    api.post("agents/clerk/publish/", {"version": 1}).raise_for_status()
    ask = {"name": "ask", "kind": "agent", "agentId": "clerk", "prompt": "Go."}
    for definition in (flow("job", ask), expense()):
        create(api, definition, publish=True)
    for _ in range(CARDS):
        api.post("flows/expense/runs/", {"input": {"amount": 900}}).raise_for_status()
    api.post("flows/job/runs/?wait=60", {}).raise_for_status()  # loads the provider's libraries
    return [card["id"] for card in api.get(f"checkpoints/?status=open&limit={CARDS}").json()["results"]]


def main(setup: Setup, runs: int) -> None:
    api, login, spawn = (
        setup.admin.api,
        (setup.webs[0].port, setup.admin.token),
        multiprocessing.get_context("spawn"),
    )
    line, far_end = spawn.Pipe()
    spawn.Process(target=answer_cards, args=(*login, prepare(setup), far_end), daemon=True).start()
    line.recv()
    began, cpu = time.perf_counter(), cpu_seconds(setup.processes())
    with ThreadPoolExecutor(runs) as pool:
        ids = list(pool.map(lambda _: post(*login, "flows/job/runs/", {})["id"], range(runs)))
    while api.get("runs/?flow=job&status=running&limit=1").json()["results"]:
        time.sleep(0.1)
    took, cpu = time.perf_counter() - began, cpu_seconds(setup.processes()) - cpu
    line.send("over")
    waits = line.recv()
    completed = sum(api.get(f"runs/{run}/").json()["status"] == "completed" for run in ids)
    print(f"{completed} of {runs} runs completed in {took:.1f} s, at {1000 * cpu / runs:.0f} CPU-ms each")
    print(f"{len(waits)} card answers: median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms")


if __name__ == "__main__":
    with embedded() as running:
        main(running, int(sys.argv[1]) if len(sys.argv) > 1 else 200)
