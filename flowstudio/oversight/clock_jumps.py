"""Notices when the system's clock jumps ahead, by holding it against a clock that cannot be set."""

import logging
import time

TRUSTED_AFTER_DAYS = 3  # long enough to notice a wrong clock over a weekend
_DRIFT_SECONDS = 600

logger = logging.getLogger(__name__)


class JumpDetector:
    def __init__(self) -> None:
        self._trusted_offset = self._last_offset = time.time() - time.monotonic()
        self._jumped_at = time.monotonic()

    def ahead_ms(self) -> int:
        """How far the clock may be ahead. A jump counts until it is undone, or has stood for some days."""
        now = time.monotonic()
        offset = time.time() - now
        if offset - self._last_offset > _DRIFT_SECONDS:
            self._jumped_at = now
            logger.warning("The clock jumped ahead. Retention follows in %d days.", TRUSTED_AFTER_DAYS)
        self._last_offset = offset
        has_stood = now - self._jumped_at > TRUSTED_AFTER_DAYS * 86_400
        if has_stood or offset - self._trusted_offset <= _DRIFT_SECONDS:
            self._trusted_offset = offset
        return round((offset - self._trusted_offset) * 1000)
