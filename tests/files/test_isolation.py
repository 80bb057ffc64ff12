import asyncio
import os
import socket
import subprocess
import sys

import pytest

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.isolation import MAX_MEMORY_BYTES, run_isolated, run_isolated_sync


def test_work_is_done_in_another_process_and_its_error_comes_back():
    assert run_isolated_sync(os.getpid, seconds=60) != os.getpid()
    with pytest.raises(ValueError, match="twelve"):
        run_isolated_sync(int, "twelve", seconds=60)
    with pytest.raises(UnreadableFileError, match="broke off"):
        run_isolated_sync(os._exit, 9, seconds=60)


def test_work_that_needs_too_much_memory_is_refused():
    with pytest.raises(UnreadableFileError, match="more memory"):
        run_isolated_sync(bytes, MAX_MEMORY_BYTES, seconds=60)


def test_cancelling_ends_the_work_and_what_it_started():
    async def cancel_once_it_runs(listener):
        endless = f"import socket; socket.create_connection({listener.getsockname()}).recv(1)"
        work = asyncio.create_task(run_isolated(subprocess.call, [sys.executable, "-c", endless]))
        line, _ = await asyncio.to_thread(listener.accept)
        work.cancel()
        await asyncio.wait([work])
        return line

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        with asyncio.run(cancel_once_it_runs(listener)) as line:
            line.settimeout(60)
            assert line.recv(1) == b""
