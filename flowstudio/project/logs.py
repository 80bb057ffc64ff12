"""Django's settings for logging."""

from collections.abc import Mapping
from typing import Any

from flowstudio.project.setting_values import chosen

_FORMATTERS = {"text": "TextFormatter", "json": "JsonFormatter"}


def read_logging(environment: Mapping[str, str]) -> dict[str, Any]:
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
