"""Runs heavy work on a file in a child process.

On a thread it would take the interpreter from calls and sockets, and could not be stopped at a time limit.
The function, its arguments and its result or exception are pickled, and Django is not set up for it.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from flowstudio.files.errors import UnreadableFileError

MAX_PROCESSES = 2  # at a time, for large files and again for small ones
MAX_MEMORY_BYTES = 2 * 2**30  # on Linux. A small workbook can repeat a long text in a million cells
_SMALL_BYTES = 100_000
# Two queues, so that a small file does not wait behind large ones.
_large = ThreadPoolExecutor(MAX_PROCESSES, "large-files")
_small = ThreadPoolExecutor(MAX_PROCESSES, "small-files")

_T = TypeVar("_T")


async def run_isolated(function: Callable[..., _T], *arguments: Any) -> _T:
    """Cancelling this kills the process."""
    with _submitted(function, arguments) as result:
        return await asyncio.wrap_future(result)


def run_isolated_sync(function: Callable[..., _T], *arguments: Any, seconds: float) -> _T:
    with _submitted(function, arguments) as result:
        try:
            return result.result(seconds)
        except TimeoutError:
            raise UnreadableFileError(f"The file could not be read within {seconds:g} seconds.") from None


@contextmanager
def _submitted(function: Callable[..., _T], arguments: tuple[Any, ...]) -> Iterator[Future[_T]]:
    job, abandoned = pickle.dumps((function, arguments)), threading.Event()
    result = (_small if len(job) < _SMALL_BYTES else _large).submit(_run_child, job, abandoned)
    try:
        yield result
    finally:
        result.cancel()
        abandoned.set()


def _run_child(job: bytes, abandoned: threading.Event) -> Any:
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True) as child:
        watcher = threading.Thread(target=_kill_when_abandoned, args=(child, abandoned), daemon=True)
        watcher.start()
        output, _ = child.communicate(job)
    if child.returncode:
        raise UnreadableFileError("Work on the file broke off. It may need more memory than it may use.")
    result, raised = pickle.loads(output)
    if raised:
        kind, arguments, attributes = raised
        error = kind.__new__(kind, *arguments)  # pickle would call `__init__`, which may take other arguments
        vars(error).update(attributes)
        raise error
    return result


def _kill_when_abandoned(child: "subprocess.Popen[bytes]", abandoned: threading.Event) -> None:
    abandoned.wait()
    if child.poll() is None:
        with suppress(ProcessLookupError):  # its whole group, since a PDF is read in a process of its own
            os.killpg(child.pid, signal.SIGKILL) if os.name == "posix" else child.kill()


def _main() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the server runs under a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    output, sys.stdout = sys.stdout.buffer, sys.stderr  # what a library prints must not spoil the result
    function, arguments = pickle.load(sys.stdin.buffer)
    outcome: tuple[Any, Any]
    try:
        outcome = function(*arguments), None
    except MemoryError:
        sys.exit(1)
    except Exception as error:
        outcome = None, (type(error), error.args, vars(error))
    pickle.dump(outcome, output)
    output.flush()


if __name__ == "__main__":
    _main()
