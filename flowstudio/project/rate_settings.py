import os

from django.core.exceptions import ImproperlyConfigured


def read_rate(name: str, default: int) -> int:
    given = os.environ.get(name, "").strip() or str(default)
    if not (given.isdecimal() and len(given) < 10 and int(given)):
        raise ImproperlyConfigured(f"{name} must be a whole number of requests a second, such as {default}.")
    return int(given)
