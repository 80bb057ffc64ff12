import argparse
import errno
import gc
import signal
import socket
import sys
from contextlib import AbstractContextManager, nullcontext, suppress

import uvicorn
from django.conf import settings
from django.db import connection

from flowstudio.project import locks
from flowstudio.project.cli import CommandError
from flowstudio.project.joining import become_server, require_same_keys
from flowstudio.project.startup import load_django, migrate
from flowstudio.web.limits import MAX_SILENCE_SECONDS, MAX_SOCKET_MESSAGE_BYTES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", default=8000, type=int, help="0 picks a free one (default: %(default)s)")


def run(options: argparse.Namespace) -> int:
    gc.disable()  # what starting creates stays, so looking for garbage in it only slows the start
    load_django()
    with _only_server(), _listen(options.host, options.port) as listener:
        become_server()
        migrate()
        require_same_keys()
        config = uvicorn.Config(
            "flowstudio.project.asgi:application",
            log_config=None,
            access_log=False,
            server_header=False,
            http="flowstudio.web.header_limits:LimitedHttpProtocol",
            ws="websockets-sansio",
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # it would compress the same news again for each socket
            timeout_graceful_shutdown=10,
        )
        config.load()
        gc.freeze()
        gc.set_threshold(10_000)  # by default, every request sets off several collections
        gc.enable()
        _announce(options.host, listener.getsockname()[1])
        connection.close()
        server = uvicorn.Server(config)
        # Once it has drained, uvicorn raises the signal again, and a clean stop would look like a kill.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run([listener])
    return 0 if server.started else 1


def _only_server() -> AbstractContextManager[None]:
    if connection.vendor != "sqlite":
        return nullcontext()
    return locks.serving(settings.DATA_DIR, "Stop it first, or set FLOWSTUDIO_DATA_DIR to another folder.")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"There is no port {port}. Choose one from 1 to 65535.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Choose another with --port.") from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    if sys.platform == "linux":  # each connection inherits it, and so ends once its caller stops reading
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, MAX_SILENCE_SECONDS * 1000)
    return listener


def _announce(host: str, port: int) -> None:
    from flowstudio.installation.address import address, announce_address
    from flowstudio.workspaces.first_admin import sign_up_path

    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    settings.LOCAL_URL = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}"
    announce_address()
    url, path = address(), sign_up_path()
    if path:
        print(f"Flowstudio is running. Create the first admin at this one-time link:\n\n    {url}{path}\n")
    else:
        print(f"Flowstudio is running at {url}/")
    print(f"Its data is in {settings.DATA_DIR}. Press Ctrl+C to stop.", flush=True)
