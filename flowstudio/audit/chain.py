"""Keyed hash chains. A link covers a salted digest of its payload, not the payload itself,
so that a payload and its salt can be erased while the chain still verifies."""

import hashlib
import hmac
import secrets

from django.conf import settings

from flowstudio.language import codec

START = ""  # what comes before a chain's first link


def new_salt() -> str:
    return secrets.token_hex(16)


def digest(salt: str, payload: str) -> str:
    return hashlib.sha256(f"{salt}:{payload}".encode()).hexdigest()


def link(previous: str, *facts: str | int | None) -> str:
    """The hash of a record's facts, its payload's digest among them. The key is not in the database."""
    return hmac.digest(settings.AUDIT_KEY.encode(), codec.dumps([previous, *facts]).encode(), "sha256").hex()


def seal(last: str) -> str:
    """Marks where a chain ends. It cannot be worked out from the rows, so cutting off the newest shows."""
    return link(last, "end")
