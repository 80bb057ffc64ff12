"""Celery on Redis. A message says only "drive this run", so a lost or repeated one does no harm."""

import logging
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from celery import Celery
from django.conf import settings

from flowstudio.cluster.outages import Outage
from flowstudio.runs.models import Run
from flowstudio.runs.runner import run_committed

_TASK = "flowstudio.drive"
_TIMEOUT_SECONDS = 3
_RETRY_SECONDS = 1
_MAX_UNSENT = 10_000


def _celery() -> Celery:
    app = Celery("flowstudio", broker=settings.REDIS_URL, fixups=[], set_as_current=False)
    app.conf.update(
        task_default_queue=settings.REDIS_PREFIX,
        task_ignore_result=True,
        task_publish_retry=False,
        # Celery's own retries slow down as an outage lasts, so `consuming` starts it anew instead.
        broker_connection_retry=False,
        broker_connection_retry_on_startup=False,
        broker_transport_options={
            "socket_timeout": _TIMEOUT_SECONDS,
            "socket_connect_timeout": _TIMEOUT_SECONDS,
            "socket_keepalive": True,
            "ack_emulation": False,  # the sweep recovers what a dead worker had taken
        },
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    if settings.REDIS_URL.startswith("rediss:"):
        # Left to itself, Celery accepts any certificate. Options in the URL still win.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    return app


@contextmanager
def enqueueing() -> Iterator[None]:
    """Queues a task for each commit that leaves work, from a thread of its own, so that no request waits."""
    app = _celery()
    unsent: dict[UUID, int] = {}  # the flow of each run
    has_unsent = threading.Event()

    def on_commit(run: Run, has_new_work: bool, **_: object) -> None:
        if has_new_work and len(unsent) < _MAX_UNSENT:
            unsent[run.id] = run.flow_id
            has_unsent.set()

    def send() -> None:
        outage = Outage("Workers find new work by their sweep until it is back.")
        while has_unsent.wait():
            has_unsent.clear()
            try:
                for run_id in list(unsent):
                    app.send_task(_TASK, (unsent.pop(run_id), run_id.hex), ignore_result=True)
                outage.end()
            except Exception as error:
                outage.begin(error)
                time.sleep(_RETRY_SECONDS)
                unsent.clear()

    threading.Thread(target=send, name="enqueueing", daemon=True).start()
    run_committed.connect(on_commit)
    try:
        yield
    finally:
        run_committed.disconnect(on_commit)


@contextmanager
def consuming(offer: Callable[[int, UUID], None]) -> Iterator[None]:
    """The task only hands the run to the dispatcher, which takes flows in turn as a queue cannot."""
    app, stopped = _celery(), threading.Event()

    @app.task(name=_TASK)
    def drive(flow_id: int, run_id: str) -> None:
        if not stopped.is_set():
            offer(flow_id, UUID(run_id))

    def consume() -> None:
        outage = Outage("This worker finds new work by its sweep until it is back.")
        app.set_current()
        app.set_default()
        while not stopped.is_set():
            try:
                with app.connection_for_read() as probe:
                    probe.ensure_connection(max_retries=0)
                outage.end()
                app.WorkController(
                    pool_cls="solo",
                    concurrency=1,
                    without_heartbeat=True,
                    without_mingle=True,
                    without_gossip=True,
                ).start()
            except Exception as error:
                outage.begin(error)
            stopped.wait(_RETRY_SECONDS)

    logging.getLogger("celery.worker").setLevel(logging.CRITICAL + 1)  # a traceback for each lost connection
    threading.Thread(target=consume, name="consuming", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
