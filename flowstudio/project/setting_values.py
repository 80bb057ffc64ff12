"""Reads settings from the environment, or says what is wrong with them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

_FORMATTERS = {"text": "TextFormatter", "json": "JsonFormatter"}


def chosen(environment: Mapping[str, str], name: str, *options: str) -> str:
    """The setting's value, in lower case. The first option is its default."""
    value = environment.get(name, "").strip().lower() or options[0]
    if value not in options:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(options)}.")
    return value


def read_rate(environment: Mapping[str, str], name: str, default: int) -> int:
    given = environment.get(name, "").strip() or str(default)
    if not (given.isdecimal() and len(given) < 10 and int(given)):
        raise ImproperlyConfigured(f"{name} must be a whole number of requests a second, such as {default}.")
    return int(given)


def read_logging(environment: Mapping[str, str]) -> dict[str, Any]:
    """Django's settings for logging."""
    formatter = _FORMATTERS[chosen(environment, "FLOWSTUDIO_LOG_FORMAT", *_FORMATTERS)]
    level = chosen(environment, "FLOWSTUDIO_LOG_LEVEL", "warning", "info").upper()
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"ours": {"()": f"flowstudio.monitoring.logs.{formatter}"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "ours"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "flowstudio": {"level": level},  # libraries would log the addresses that flows call
            "django": {"handlers": [], "level": "WARNING"},
            "django.request": {"level": "ERROR"},
        },
    }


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
