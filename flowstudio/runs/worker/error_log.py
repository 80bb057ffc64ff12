import logging

from flowstudio.database.outages import outage_behind

logger = logging.getLogger(__name__)


def report(error: Exception, message: str, *values: object) -> bool:
    """Logs a failure of background work: one line for an outage, or else a traceback. Whether it was one."""
    if outage_behind(error):
        return True
    logger.error(message, *values, exc_info=error)
    return False
