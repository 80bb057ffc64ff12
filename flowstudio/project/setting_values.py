"""Reads one setting from the environment, or says what is wrong with it."""

from collections.abc import Mapping

from django.core.exceptions import ImproperlyConfigured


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
