import logging

logger = logging.getLogger(__name__)


class Outage:
    """Logs the loss of Redis once, rather than at each try."""

    def __init__(self, consequence: str) -> None:
        self._consequence, self._is_on = consequence, False

    def begin(self, error: BaseException) -> None:
        if not self._is_on:
            cause = str(error) or type(error).__name__
            logger.warning("Redis cannot be used (%s). %s", cause, self._consequence)
        self._is_on = True

    def end(self) -> None:
        self._is_on = False
