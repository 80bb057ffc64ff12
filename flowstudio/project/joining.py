"""What a process sets up and checks before it writes to an installation that others may share."""

import ctypes
import sys

from django.conf import settings
from django.db import connection

from flowstudio.project.cli import CommandError
from flowstudio.web.limits import MEGABYTE

_OPEN_FILES = 10_240
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def become_server() -> None:
    """For `serve` and `worker`, before the first connection."""
    from flowstudio.runs.worker.leases import SERVER_NAME

    if connection.vendor == "postgresql":  # only a server's transaction is ended when it falls silent
        connection.settings_dict["OPTIONS"]["application_name"] = SERVER_NAME
    if sys.platform != "win32":
        import resource

        # The usual 1,024 would not cover the calls in flight and the sockets.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # By default, glibc lets each thread keep the memory of the largest run that it ever read.
        mallopt(_M_MMAP_THRESHOLD, MEGABYTE)
        mallopt(_M_TRIM_THRESHOLD, 2 * MEGABYTE)


def require_same_keys() -> None:
    from flowstudio.installation.keys import differing_keys

    if differing := differing_keys():
        raise CommandError(
            f"This database was made with other keys than these in {settings.DATA_DIR}: "
            f"{', '.join(differing)}. Every process needs the same key files: set FLOWSTUDIO_DATA_DIR to the "
            "folder that has them, or copy them here. If one is lost for good, see `flowstudio keys --help`."
        )
