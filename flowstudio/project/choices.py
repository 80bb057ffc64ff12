from collections.abc import Mapping

from django.core.exceptions import ImproperlyConfigured


def chosen(environment: Mapping[str, str], name: str, *options: str) -> str:
    """The setting's value, in lower case. The first option is its default."""
    value = environment.get(name, "").strip().lower() or options[0]
    if value not in options:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(options)}.")
    return value
