import time


def now() -> int:
    """Milliseconds since 1970. The only clock that runs read."""
    return time.time_ns() // 1_000_000
