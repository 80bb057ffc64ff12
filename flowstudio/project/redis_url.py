"""Reads REDIS_URL, without loading a Redis library."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def read_redis_url(environment: Mapping[str, str]) -> str:
    url = environment.get("REDIS_URL", "").strip()
    if url and not environment.get("DATABASE_URL"):
        raise ImproperlyConfigured(
            "REDIS_URL is set, but DATABASE_URL is not. Several processes need PostgreSQL as well: "
            "set DATABASE_URL, or unset REDIS_URL to run one process on SQLite."
        )
    if url and not _is_well_formed(url):
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://:password@host:6379/0, or rediss://… for TLS."
        )
    return url


def _is_well_formed(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_address = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("redis", "rediss") and has_address and (parts.path[1:] or "0").isdecimal()
