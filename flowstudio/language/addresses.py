"""Fills the template of a web address, so that no value can change where the request goes."""

import re
from urllib.parse import quote

from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.paths import Reader
from flowstudio.language.templates import parse_template, spell
from flowstudio.language.values import too_large

_ENDS_IN_HOST = re.compile(r"\s*[a-zA-Z]+://[^/?#]*")
_HOST_PART = re.compile(r"[\w.:\[\]-]*")


def fill_address(template: str, read: Reader) -> str:
    """A value that begins the address is an address itself. Any other is escaped for its place."""
    address, in_path = "", []
    for piece in parse_template(template).pieces:
        text = piece if isinstance(piece, str) else spell(read(piece))
        if isinstance(piece, str) or not address.strip():
            address += text
        elif _ENDS_IN_HOST.fullmatch(address):
            if not _HOST_PART.fullmatch(text):
                raise StepError("step-failed", f"“{text[:80]}” cannot be part of the address's host name.")
            address += text
        else:
            if "?" not in address and "#" not in address:
                in_path.append(address.count("/"))
            address += quote(text, safe="")
        if len(address) > MAX_STATE_SIZE:
            raise too_large()
    segments = re.split(r"[?#]", address, maxsplit=1)[0].split("/")
    for segment in (segments[number].strip() for number in in_path):
        # No escaping helps here: the call would be about all records, or about another place.
        if not segment:
            raise StepError("missing-value", "A value that is part of the web address is empty.")
        if segment in (".", ".."):
            raise StepError("step-failed", f"A value that is part of the web address cannot be “{segment}”.")
    return address
