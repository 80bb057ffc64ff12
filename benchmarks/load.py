"""Does one job over and over, so that Flowstudio and its peers are measured by the same code."""

import json
import statistics
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from itertools import chain
from typing import Any, NamedTuple

import psutil


class Job(NamedTuple):
    ports: list[int]  # the clients are spread over these
    processes: list[int]  # all whose processor time counts
    run: Callable[[HTTPConnection], None]  # does the job once, and raises if the result is wrong


class Rate(NamedTuple):
    per_second: float
    cpu_ms: float
    median_ms: float

    def __str__(self) -> str:
        return (
            f"{self.per_second:.1f} a second, {self.cpu_ms:.1f} CPU-ms each, median {self.median_ms:.1f} ms"
        )


def request(
    connection: HTTPConnection,
    method: str,
    path: str,
    body: Any = None,
    headers: dict[str, str] | None = None,
) -> tuple[Any, HTTPResponse]:
    sent = None if body is None else json.dumps(body).encode()
    connection.request(method, path, sent, {"Content-Type": "application/json", **(headers or {})})
    reply = connection.getresponse()
    text = reply.read()
    if reply.status >= 300:
        raise OSError(f"{path}: {reply.status} {text[:200]!r}")
    return json.loads(text), reply


def posting(
    path: str, body: Any, is_right: Callable[[Any], bool], headers: dict[str, str] | None = None
) -> Callable[[HTTPConnection], None]:
    """A job that is one request."""

    def run(connection: HTTPConnection) -> None:
        answer, _ = request(connection, "POST", path, body, headers)
        if not is_right(answer):
            raise ValueError(f"A wrong answer: {answer}")

    return run


def _families(processes: Collection[int]) -> list[psutil.Process]:
    heads = [psutil.Process(pid) for pid in processes]
    return [process for head in heads for process in (head, *head.children(recursive=True))]


def cpu_seconds(processes: Collection[int]) -> float:
    """With that of their children, alive or not."""
    family = _families(processes)
    try:
        return sum(sum(process.cpu_times()[:4]) for process in family)
    except psutil.NoSuchProcess:  # a child has just ended, and its time is now its parent's
        return cpu_seconds(processes)


def megabytes(processes: Collection[int]) -> float:
    return sum(process.memory_info().rss for process in _families(processes)) / 2**20


def load(job: Job, clients: int, seconds: float) -> Rate:
    def client(number: int) -> list[float]:
        took, port = [], job.ports[number % len(job.ports)]
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while (sent := time.perf_counter()) < began + seconds:
                job.run(connection)
                took.append(time.perf_counter() - sent)
        return took

    cpu, began = cpu_seconds(job.processes), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        took = list(chain.from_iterable(pool.map(client, range(clients))))
    elapsed, cpu = time.perf_counter() - began, cpu_seconds(job.processes) - cpu
    return Rate(len(took) / elapsed, 1000 * cpu / len(took), 1000 * statistics.median(took))


def compare(title: str, jobs: dict[str, Job], clients: int, rounds: int, seconds: float) -> dict[str, Rate]:
    """Prints and returns the medians. The products take turns, since a shared machine's speed drifts."""
    rates: dict[str, list[Rate]] = {name: [] for name in jobs}
    for job in jobs.values():
        load(job, clients, seconds)  # a warm-up, which n8n's compiler needs
    for _ in range(rounds):
        for name, job in jobs.items():
            rates[name].append(load(job, clients, seconds))
    print(f"{title}, {clients} clients")
    medians = {name: median_of(measured) for name, measured in rates.items()}
    for name, measured in rates.items():
        spread = ", ".join(f"{rate.per_second:.1f}" for rate in measured)
        print(f"  {name}: {medians[name]} (rounds: {spread})", flush=True)
    return medians


def median_of(rates: list[Rate]) -> Rate:
    return Rate(*map(statistics.median, zip(*rates, strict=True)))
