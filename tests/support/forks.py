"""Starts `flowstudio` commands as forks of preloaded.py: the imports take longer than most tests."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

# On macOS a fork that uses the system's libraries may crash, and Windows has none.
CAN_FORK = sys.platform == "linux"


class Forks:
    def __init__(self, environment):
        command = [sys.executable, "-m", "tests.support.preloaded"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self._parent = subprocess.Popen(command, env=environment, cwd=Path(__file__).parents[2], **pipes)
        self._turn = threading.Lock()

    def ask(self, *request):
        with self._turn:
            print(json.dumps(request, default=os.fspath), file=self._parent.stdin, flush=True)
            answer = self._parent.stdout.readline()
        assert answer, "The preloaded process has ended. Its error is in the captured stderr."
        return json.loads(answer)

    def start(self, arguments, environment, stdout, stderr):
        """Its output is added to the files at those two paths."""
        return Fork(self, arguments, self.ask("fork", arguments, environment, stdout, stderr))

    def run(self, arguments, environment, timeout):
        """As `subprocess.run` with captured text."""
        with tempfile.NamedTemporaryFile("r") as stdout, tempfile.NamedTemporaryFile("r") as stderr:
            fork = self.start(arguments, environment, stdout.name, stderr.name)
            try:
                return subprocess.CompletedProcess(
                    arguments, fork.wait(timeout), stdout.read(), stderr.read()
                )
            finally:
                fork.kill()

    def close(self):
        """Ends the forks that still run, too."""
        self._parent.communicate()


class Fork:
    """What `subprocess.Popen` offers, for a process that is a child of the preloaded one."""

    def __init__(self, forks, arguments, pid):
        self.args, self.pid, self.returncode = arguments, pid, None
        self._forks, self._turn = forks, threading.Lock()

    def poll(self):
        with self._turn:
            if self.returncode is None:
                self.returncode = self._forks.ask("poll", self.pid)
        return self.returncode

    def wait(self, timeout=None):
        began = time.monotonic()
        while self.poll() is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.01)
        return self.returncode

    def send_signal(self, number):
        # Until a poll has seen it end, no other process can have its pid.
        with self._turn:
            if self.returncode is None:
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
