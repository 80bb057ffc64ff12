import argparse
import asyncio
import gc
import signal
from importlib import import_module

from django.conf import settings
from django.db import connection

from flowstudio.project.cli import CommandError
from flowstudio.project.joining import become_server, require_same_keys
from flowstudio.project.startup import load_django, migrate


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options: the environment says everything."""


def run(options: argparse.Namespace) -> int:
    gc.disable()  # what starting creates stays, so looking for garbage in it only slows the start
    load_django()
    if not settings.REDIS_URL:
        raise CommandError(
            "A worker needs PostgreSQL and Redis: set DATABASE_URL and REDIS_URL, as for `flowstudio serve`. "
            "Without REDIS_URL, `flowstudio serve` does the background work itself."
        )
    become_server()
    migrate()
    require_same_keys()
    connection.close()
    import_module(settings.ROOT_URLCONF)  # for all that registers itself on import, as in `serve`
    asyncio.run(_work())
    return 0


async def _work() -> None:
    from flowstudio.project.background import working

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with working():
        gc.freeze()
        gc.enable()
        print("The Flowstudio worker is running. Press Ctrl+C to stop.", flush=True)
        await stop.wait()
