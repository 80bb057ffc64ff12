"""A process that the harness starts, and what can be done to it and its children. Linux only."""

import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

PATIENCE = 120  # seconds, for a loaded machine; no measure of speed


def wait_until(holds: Callable[[], object], seconds: float = PATIENCE) -> bool:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


def spawn(command: Sequence[str], log: Path, **options: Any) -> subprocess.Popen[bytes]:
    with log.open("a") as output:
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)


class Process:
    def __init__(
        self,
        log: Path,
        launch: Callable[[Path], Any],
        is_ready: Callable[[], object],
        user: str | None = None,
    ) -> None:
        """`launch` is given the log, and gives a `Popen` or its like."""
        self.name, self._log, self._launch, self._is_ready, self._user = log.stem, log, launch, is_ready, user
        self._popen: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    @property
    def pid(self) -> int:
        assert self._popen
        return self._popen.pid

    @property
    def alive(self) -> bool:
        return self._popen is not None and self._popen.poll() is None

    @property
    def output(self) -> str:
        """Since it was last started."""
        return self._log.read_bytes()[self._log_start :].decode(errors="replace")

    def start(self) -> None:
        self._log.touch()
        self._log_start = self._log.stat().st_size
        self._popen = self._launch(self._log)

    def await_ready(self) -> None:
        if not wait_until(lambda: not self.alive or self._is_ready()) or not self.alive:
            raise RuntimeError(f"{self.name} did not start:\n{self.output[-4000:]}")

    def kill(self) -> None:
        if self._popen and self.alive:
            self._popen.send_signal(signal.SIGSTOP)  # so that it starts no further child
            family = self._family()
            self._signal(signal.SIGKILL)
            self._popen.wait()
            wait_until(lambda: not any(map(_runs, family)))

    def stop(self, how: signal.Signals) -> None:
        if self._popen and self.alive:
            self._popen.send_signal(how)
            self._popen.wait(PATIENCE)

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def wake(self) -> None:
        self._signal(signal.SIGCONT)

    def limit_files(self, size: str) -> None:
        """At "0" the kernel refuses its every write to a file, its log too, until it is "unlimited" again."""
        done: set[int] = set()
        while pids := [one.pid for one in self._family() if one.pid not in done]:
            for pid in pids:  # any of them may just have ended
                # As its own user: to limit another's process takes a privilege that containers withhold.
                limit = ["prlimit", f"--pid={pid}", f"--fsize={size}:"]
                subprocess.run(limit, capture_output=True, user=self._user, group=self._user)
            done.update(pids)

    def ports(self) -> set[int]:
        """Its own end of each connection."""
        found = set()
        for one in self._family():
            with suppress(psutil.NoSuchProcess):
                found |= {connection.laddr.port for connection in one.net_connections("tcp")}
        return found

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            if self._popen and self.alive:
                parent = psutil.Process(self._popen.pid)
                return [parent, *parent.children(recursive=True)]
        return []

    def _signal(self, number: signal.Signals) -> None:
        for one in self._family():
            with suppress(psutil.NoSuchProcess):
                one.send_signal(number)


def _runs(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
