"""Django's settings for the two databases that Flowstudio runs on."""

from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(path),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            # A deferred transaction that later writes fails at once if another wrote first.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    try:
        database: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        database = {}
    if database.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgresql://user:password@host:5432/name. Unset it to use SQLite."
        )
    database["ENGINE"] = "flowstudio.cluster.postgresql"
    # Left to itself, the pool would wait for minutes between tries once the server had been away for long.
    pool = {"min_size": 2, "max_size": 32, "reconnect_timeout": 2, "timeout": 10}
    # A machine that vanishes closes no connection.
    timeouts = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
    database["OPTIONS"] = {"pool": pool, **timeouts, **database.get("OPTIONS", {})}
    return database
