"""A process that the harness starts, and what can be done to it and its children. Linux only."""

import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

PATIENCE = 120  # seconds, for a loaded machine; no measure of speed


def wait_until(holds: Callable[[], object], seconds: float = PATIENCE) -> bool:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


class Process:
    def __init__(
        self, log: Path, command: Sequence[str], is_ready: Callable[[], object], **options: Any
    ) -> None:
        self.name, self._log, self._command = log.stem, log, command
        self._is_ready, self._options = is_ready, options
        self._popen: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    @property
    def alive(self) -> bool:
        return self._popen is not None and self._popen.poll() is None

    @property
    def pid(self) -> int:
        assert self._popen
        return self._popen.pid

    @property
    def output(self) -> str:
        """Since it was last started."""
        return self._log.read_bytes()[self._log_start :].decode(errors="replace")

    def start(self) -> None:
        self._log.touch()
        self._log_start = self._log.stat().st_size
        # Through a pipe, so that the log goes on while the process may write to no file.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self._popen = subprocess.Popen(self._command, bufsize=0, **pipes, **self._options)
        threading.Thread(target=self._keep_log, args=[self._popen.stdout], daemon=True).start()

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
        """At "0" the kernel refuses its every write to a file, until the size is "unlimited" again."""
        # As its own user: to limit another user's process takes a privilege that containers withhold.
        as_owner = {key: self._options[key] for key in ("user", "group") if key in self._options}
        done: set[int] = set()
        while pids := [one.pid for one in self._family() if one.pid not in done]:
            for pid in pids:  # any of them may just have ended
                subprocess.run(
                    ["prlimit", f"--pid={pid}", f"--fsize={size}:"], capture_output=True, **as_owner
                )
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

    def _keep_log(self, output: IO[bytes]) -> None:
        with output, self._log.open("ab", buffering=0) as log:
            shutil.copyfileobj(output, log)


def _runs(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
