"""A client that tries again with the same key, reconnects with `after`, and notes what was accepted."""

import itertools
import json
import threading
from collections.abc import Sequence
from typing import Any

import httpx
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from benchmarks.faults.ledger import Ledger, Order
from benchmarks.faults.orders import WITH_CARD, answer_for

REFUSED = "requests refused with 503"
_PAUSE = 0.3  # between tries


class GaveUpError(Exception):
    """The trial is over."""


class Clients:
    def __init__(self, addresses: Sequence[str], token: str, ledger: Ledger) -> None:
        self._addresses, self._ledger = itertools.cycle(addresses), ledger
        self._headers = {"Authorization": f"Bearer {token}"}
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=4, keepalive_expiry=1)
        self._http = httpx.Client(headers=self._headers, timeout=30, limits=limits, trust_env=False)
        self._over, self._lock = threading.Event(), threading.Lock()

    def give_up(self) -> None:
        self._over.set()

    def close(self) -> None:
        self._http.close()

    def see_through(self, order: Order) -> None:
        """Starts the order's run, answers its card, and returns once a socket has told of its end."""
        try:
            self._sleep(order.pause)
            body, key = {"input": {"order": order.id}}, {"Idempotency-Key": order.id}
            path = f"flows/{order.kind}/runs/{'?wait=10' if order.kind == 'read' else ''}"
            reply, _ = self._insist("POST", path, json=body, headers=key)
            if reply.status_code != 201:
                return self._note_surprise(reply)
            order.run_id = reply.json()["id"]
            while not self._follow(order):
                self._sleep(_PAUSE)
        except GaveUpError:
            pass

    def ask(self, method: str, path: str, **options: Any) -> httpx.Response:
        return self._http.request(method, f"http://{next(self._addresses)}/api/v1/{path}", **options)

    def _follow(self, order: Order) -> bool:
        address, options = next(self._addresses), {"ping_interval": None, "proxy": None, "open_timeout": 30}
        try:
            with connect(f"ws://{address}/ws/", additional_headers=self._headers, **options) as socket:
                order.listening_at = address
                after = order.heard[-1]["seq"] if order.heard else 0
                socket.send(json.dumps({"subscribe": "run", "id": order.run_id, "after": after}))
                if order.kind in WITH_CARD and not order.card_shown:
                    socket.send(json.dumps({"subscribe": "inbox"}))
                while not order.heard_end:
                    self._hear(order, socket)
        except ConnectionClosed as cut:
            self._note_setback("sockets cut")
            if cut.rcvd and cut.rcvd.code != CloseCode.TRY_AGAIN_LATER:
                self._ledger.surprises.append(f"A socket was closed with {cut.rcvd}.")
            return False
        except InvalidStatus as refusal:
            if refusal.response.status_code != 503:
                self._ledger.surprises.append(f"A socket was refused with {refusal.response.status_code}.")
            return False
        except (OSError, InvalidHandshake):
            return False
        finally:
            order.listening_at = None
        return True

    def _hear(self, order: Order, socket: ClientConnection) -> None:
        try:
            message = json.loads(socket.recv(timeout=1))
        except TimeoutError:
            self._sleep(0)
            return
        match message:
            case {"type": "event", "event": event}:
                order.heard.append(event)
            case {"type": "checkpoint", "checkpoint": {"runId": order.run_id, "id": card_id}}:
                # Only once, so that an accepted answer that is then lost stays lost.
                if not order.card_shown:
                    order.card_shown = True
                    self._answer(order, card_id)
                    socket.send(json.dumps({"unsubscribe": "inbox"}))
            case {"type": "error", "message": text}:
                self._ledger.surprises.append(f"The socket of {order.id} was told: {text}")

    def _answer(self, order: Order, card_id: str) -> None:
        self._sleep(order.pause)
        body = {"value": answer_for(order)}
        reply, repeated = self._insist("POST", f"checkpoints/{card_id}/answer/", json=body)
        # A 409 to a repeat says that an earlier try went through.
        order.answered = reply.status_code == 200 or (repeated and reply.status_code == 409)
        if not order.answered:
            self._note_surprise(reply)

    def _insist(self, method: str, path: str, **options: Any) -> tuple[httpx.Response, bool]:
        """The first reply that is no server's failure, and whether it took more than one try."""
        repeated = False
        while True:
            try:
                reply = self.ask(method, path, **options)
            except httpx.TransportError:
                self._note_setback("requests unanswered")
            else:
                if reply.status_code < 500:
                    return reply, repeated
                if reply.status_code == 503 and "problem+json" in reply.headers.get("Content-Type", ""):
                    self._note_setback(REFUSED)
                else:
                    self._note_surprise(reply)
            repeated = True
            self._sleep(_PAUSE)

    def _sleep(self, seconds: float) -> None:
        if self._over.wait(seconds):
            raise GaveUpError

    def _note_setback(self, what: str) -> None:
        with self._lock:
            self._ledger.setbacks[what] += 1

    def _note_surprise(self, reply: httpx.Response) -> None:
        asked = f"{reply.request.method} {reply.request.url.path}"
        self._ledger.surprises.append(f"{asked} got {reply.status_code}: {reply.text[:300]}")
