"""Many agent runs at once against a model that takes 2 s, and how long a checkpoint answer takes meanwhile.

Run: python -m benchmarks.agents [RUNS]
"""

import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.support.definitions import an_agent
from tests.support.flows import create, expense, flow
from tests.support.model_server import ModelServer, says
from tests.support.server import HttpClient, Server

MODEL_SECONDS = 2
CARDS = 60
REPLY = "This is a reply of some twenty words, which is sent word by word, as a real model would send it."


def answer_cards(api: HttpClient, over: threading.Event) -> list[float]:
    took = []
    for card in api.get(f"checkpoints/?status=open&limit={CARDS}").json()["results"]:
        if over.wait(0.2):
            break
        began = time.perf_counter()
        api.post(f"checkpoints/{card['id']}/answer/", {"value": "Approve"}).raise_for_status()
        took.append(time.perf_counter() - began)
    return took


def main(server: Server, runs: int) -> None:
    model, account = ModelServer(), server.add_user("admin", "admin")
    model.answer = lambda _: says(REPLY, delay=MODEL_SECONDS)
    api = account.api
    api.post("connections/", model.connection(name="ai")).raise_for_status()
    api.post("agents/", {"definition": an_agent("clerk")}).raise_for_status()
    api.post("agents/clerk/publish/", {"version": 1}).raise_for_status()
    create(
        api, flow("job", {"name": "ask", "kind": "agent", "agentId": "clerk", "prompt": "Go."}), publish=True
    )
    create(api, expense(), publish=True)
    for _ in range(CARDS):
        api.post("flows/expense/runs/", {"input": {"amount": 900}}).raise_for_status()
    api.post("flows/job/runs/?wait=60", {}).raise_for_status()  # loads the provider's libraries

    over, began = threading.Event(), time.perf_counter()
    with ThreadPoolExecutor(21) as pool:
        answers = pool.submit(answer_cards, server.client(account.token), over)
        ids = list(pool.map(lambda _: api.post("flows/job/runs/", {}).json()["id"], range(runs)))
        while api.get("runs/?flow=job&status=running&limit=1").json()["results"]:
            time.sleep(0.1)
        took = time.perf_counter() - began
        over.set()
    completed = sum(api.get(f"runs/{run}/").json()["status"] == "completed" for run in ids)
    waits = [1000 * seconds for seconds in answers.result()]
    print(f"{completed} of {runs} runs completed in {took:.1f} s")
    print(f"{len(waits)} card answers: median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(Server(Path(folder), {})) as running:
        main(running.start(), int(sys.argv[1]) if len(sys.argv) > 1 else 200)
