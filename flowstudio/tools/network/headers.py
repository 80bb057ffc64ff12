"""Validates the headers that an author or an admin sets."""

import re
from collections.abc import Mapping
from typing import TypeVar

from flowstudio.language.templates import spell
from flowstudio.language.values import Json

_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
# These say where a request goes and where it ends, so a wrong one could hide a second request.
_RESERVED = {"host", "content-length", "transfer-encoding", "connection", "upgrade"}

_Headers = TypeVar("_Headers", bound=Mapping[str, Json])


def validate_headers(headers: _Headers) -> _Headers:
    """Raises ValueError, whose message follows the name of the setting."""
    for name, value in headers.items():
        if not _NAME.fullmatch(name):
            raise ValueError(f"has “{name}”, which cannot be the name of a header")
        if name.lower() in _RESERVED:
            raise ValueError(f"has “{name}”, which Flowstudio sets by itself")
        if _CONTROL.search(spell(value)):
            raise ValueError(f"has a line break or another control character in “{name}”")
    return headers
