"""From an answer to the next card on a socket, and from an answer to the last of many sockets on its run.

Run: python -m benchmarks.sockets [--scaled]
"""

import asyncio
import json
import resource
import secrets
import statistics
import sys
import time
from http.client import HTTPConnection
from typing import Any

import uvloop
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.load import request
from benchmarks.setups import Setup, embedded, scaled
from tests.support.flows import create, flow

ANSWERS = 200
SOCKETS = 1_000
FAN_OUTS = 10


def questions() -> dict[str, Any]:
    ask = {
        "name": "ask",
        "kind": "checkpoint",
        "question": "Again?",
        "options": ["yes", "no"],
        "assignTo": "said",
    }
    again = {"path": "$.said", "operator": "equals", "value": "yes", "next": "ask"}
    steps = [ask | {"next": "more"}, {"name": "more", "kind": "branch", "cases": [again], "otherwise": "end"}]
    return flow("questions", *steps, {"name": "end", "kind": "done"}, budget={"maxSteps": 1_000})


async def subscribe(setup: Setup, token: str, **subscription: Any) -> ClientConnection:
    """On the last web process; answers go to the first."""
    address, login = f"ws://127.0.0.1:{setup.webs[-1].port}/ws/", {"Authorization": f"Bearer {token}"}
    socket = await connect(address, additional_headers=login, proxy=None, ping_interval=None)
    await socket.send(json.dumps(subscription))
    return socket


async def next_card(inbox: ClientConnection) -> str:
    while (card := json.loads(await inbox.recv())["checkpoint"])["status"] != "open":
        pass
    return card["id"]


class Ear(asyncio.Protocol):
    """Takes over a socket and parses no frames: real clients do that on their own machines."""

    def __init__(self, socket: ClientConnection) -> None:
        self.listen()
        socket.transport.set_protocol(self)

    def listen(self) -> asyncio.Future[float]:
        """Gives the time at which it has the answer's event and the commit's last message, the run."""
        self._data, self._heard = b"", asyncio.Future[float]()
        return self._heard

    def data_received(self, data: bytes) -> None:
        self._data += data
        if b'{"type":"run"' in self._data.partition(b'"card-answered"')[2] and not self._heard.done():
            self._heard.set_result(time.perf_counter())


async def main(setup: Setup, onlookers: list[str]) -> None:
    api, token = setup.admin.api, setup.admin.token
    create(api, questions(), publish=True)
    run = api.post("flows/questions/runs/", {}).json()["id"]

    def answer(card: str) -> asyncio.Task[Any]:
        path, login = f"/api/v1/checkpoints/{card}/answer/", {"Authorization": f"Bearer {token}"}
        return asyncio.create_task(asyncio.to_thread(request, http, "POST", path, {"value": "yes"}, login))

    inbox, http = (
        await subscribe(setup, token, subscribe="inbox"),
        HTTPConnection("127.0.0.1", setup.webs[0].port),
    )
    card, took = await next_card(inbox), []
    for _ in range(ANSWERS):
        began, answering = time.perf_counter(), answer(card)
        card = await next_card(inbox)
        took.append(1000 * (time.perf_counter() - began))
        await answering
    p95 = statistics.quantiles(took, n=20)[-1]
    print(f"answer to next card, {ANSWERS} times: median {statistics.median(took):.1f} ms, p95 {p95:.1f} ms")

    seq, sockets = api.get(f"runs/{run}/").json()["seq"], []
    for own_token in onlookers:
        sockets.append(await subscribe(setup, own_token, subscribe="run", id=run, after=seq))
        await sockets[-1].recv()
    ears = list(map(Ear, sockets))
    took, http = [], HTTPConnection("127.0.0.1", setup.webs[0].port)
    for _ in range(FAN_OUTS):
        hearing = asyncio.gather(*(ear.listen() for ear in ears))
        await asyncio.sleep(0.5)
        began, answering = time.perf_counter(), answer(card)
        took.append(1000 * (max(await hearing) - began))
        card = await next_card(inbox)
        await answering
    print(
        f"answer to the last of {SOCKETS:,} sockets, each with its own token, {FAN_OUTS} times: "
        f"median {statistics.median(took):.0f} ms, slowest {max(took):.0f} ms"
    )
    for socket in [inbox, *sockets]:
        socket.transport.abort()


def tokens(setup: Setup, count: int) -> list[str]:
    made = []
    while len(made) < count:
        api = setup.webs[0].add_user(f"auditor-{secrets.token_hex(4)}", "auditor").api
        made += [api.post("tokens/", {"name": f"socket {n}"}).json()["token"] for n in range(50)]
    return made[:count]


if __name__ == "__main__":
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10 * SOCKETS), most))
    with scaled() if "--scaled" in sys.argv else embedded() as running:
        uvloop.run(main(running, tokens(running, SOCKETS)))
