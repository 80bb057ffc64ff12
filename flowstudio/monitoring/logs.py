"""Log lines as text or JSON, each with the run that it is about and without the secrets of connections."""

import json
import logging
from datetime import UTC, datetime

from flowstudio.connections.scrubbing import scrub_for_log
from flowstudio.runs.log_context import run_of


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return scrub_for_log(super().format(record))

    def formatMessage(self, record: logging.LogRecord) -> str:
        run_id = run_of(record)
        return super().formatMessage(record) + (f" [run {run_id}]" if run_id else "")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            # Each text is scrubbed before it is quoted, since scrubbing the line could break its quoting.
            "message": scrub_for_log(record.getMessage()),
        }
        if run_id := run_of(record):
            line["runId"] = str(run_id)
        if record.exc_info:
            line["exception"] = scrub_for_log(self.formatException(record.exc_info))
        return json.dumps(line)
