"""Tells a full disk or a lost database, after which a caller should try again, from a bug."""

import errno
import logging
import sqlite3
from collections.abc import Iterator

_NO_ROOM = "Flowstudio cannot write to its disk, which may be full."
_NO_DATABASE = "Flowstudio cannot use its database just now."
_SQLITE = {
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_READONLY: _NO_ROOM,
    sqlite3.SQLITE_CANTOPEN: _NO_DATABASE,
    sqlite3.SQLITE_BUSY: _NO_DATABASE,
}
_DISK_FULL = "53100"
# A broken connection, a deadlock, too few resources, a shutdown, failed I/O, and a standby after a failover.
_PASSING_STATES = ("08", "40", "53", "57", "58", "25006")

logger = logging.getLogger(__name__)


def outage_behind(error: BaseException | None) -> str | None:
    """What to tell the caller, if an outage caused this error. The log then gets one line."""
    for cause in _chain(error):
        if explanation := _explain(cause):
            logger.error("%s The cause: %s", explanation, " ".join(str(cause).split()))
            return f"{explanation} Try again soon, or tell whoever runs it."
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Cleaning up after such an error often raises another."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _explain(error: BaseException) -> str | None:
    match error:
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG | errno.EROFS):
            return _NO_ROOM
        case FileNotFoundError() if "No usable temporary directory" in str(error):
            return _NO_ROOM
        case sqlite3.Error():
            return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return _explain_postgresql(error) if type(error).__module__.startswith("psycopg") else None


def _explain_postgresql(error: BaseException) -> str | None:
    import psycopg

    if not isinstance(error, psycopg.Error):
        return None
    if error.sqlstate is None:  # no reply came
        return _NO_DATABASE if isinstance(error, psycopg.OperationalError) else None
    if error.sqlstate == _DISK_FULL:
        return _NO_ROOM
    ends_session = error.diag.severity_nonlocalized in ("FATAL", "PANIC")
    return _NO_DATABASE if ends_session or error.sqlstate.startswith(_PASSING_STATES) else None
