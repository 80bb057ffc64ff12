"""The bank and the model that the flows call. They note every request, and drop no repeated one."""

import json
import random
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from benchmarks.faults.ledger import Call, Ledger
from benchmarks.faults.orders import AGENT_IN_DOUBT, price_of, receipt_for
from tests.support.model_server import Answer, ModelServer, Received, calls, says
from tests.support.service import Handler, Service

_SLOWEST_REPLY = 0.2


class Outside:
    def __init__(self, ledger: Ledger, seed: int) -> None:
        self._ledger, self._seed = ledger, seed
        self._lock, self._released = threading.Lock(), threading.Event()
        self._to_hold: set[bool] = set()
        self.held: list[Call] = []
        self.bank, self.model = Service(), ModelServer()
        self.bank.socket.listen(512)  # a short queue would refuse a burst of calls
        self.bank.routes = {"/quote": self._quote, "/pay": self._pay}
        self.model.answer = self._think

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Keeps the next payment and the next repeatable call in flight. The others go on."""
        with self._lock:
            self.held, self._to_hold, self._released = [], {True, False}, threading.Event()
        try:
            yield
        finally:
            self.release()

    def release(self) -> None:
        with self._lock:
            self._to_hold.clear()
            self._released.set()

    def in_flight(self) -> list[Call]:
        with self._lock:
            return [call for call in self._ledger.calls if not call.replied]

    def close(self) -> None:
        self.model.stop()
        self.bank.shutdown()
        self.bank.server_close()

    def _receive(self, call: Call) -> None:
        with self._lock:
            self._ledger.calls.append(call)
            released = self._released if call.repeatable in self._to_hold else None
            if released:
                self._to_hold.remove(call.repeatable)
                self.held.append(call)
        if released:
            released.wait()
        else:
            time.sleep(random.Random(f"{self._seed} {call.order} {call.name}").uniform(0, _SLOWEST_REPLY))
        call.replied = True

    def _quote(self, request: Handler) -> None:
        asked = dict(parse_qsl(urlsplit(request.path).query))
        self._serve(
            request, asked["order"], f"quote {asked['line']}", price_of(asked["order"], asked["line"])
        )

    def _pay(self, request: Handler) -> None:
        asked = json.loads(request.body)
        receipt = receipt_for(asked["order"], asked["line"], asked["what"])
        self._serve(request, asked["order"], f"pay {asked['line']}", receipt)

    def _serve(self, request: Handler, order: str, name: str, reply: object) -> None:
        key, port = request.headers["Idempotency-Key"], request.client_address[1]
        self._receive(Call(order, name, request.command == "GET", key, port))
        request.reply(200, json.dumps(reply).encode(), {"Content-Type": "application/json"})

    def _think(self, request: Received) -> Answer:
        """Asks for the payment, and then reports its result."""
        order, last = re.findall(r"Settle <(.+)>", " ".join(request.texts))[0], request.body["messages"][-1]
        has_result = last["role"] == "tool"
        self._receive(Call(order, "model 2" if has_result else "model 1", True, None, request.port))
        if has_result:
            told = request.texts[-1]
            return says(AGENT_IN_DOUBT if "interrupted" in told else json.loads(told)["body"])
        payment = {"order": order, "line": "all", "what": price_of(order, "all")}
        return calls(("http.request", {"url": f"{self.bank.url}/pay", "method": "POST", "json": payment}))
