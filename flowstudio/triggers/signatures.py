"""HMAC-SHA256 signatures, as senders write them. Any header with “signature” or “hmac” in its name counts."""

import hmac
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress

from flowstudio.runs import clock
from flowstudio.web.problems import Problem

MAX_AGE_SECONDS = 300

_PREFIX = re.compile(r"^(sha-?256|hmac-sha256|v\d)=", re.IGNORECASE)


def require_signature(secret: str, headers: Mapping[str, str], body: bytes) -> None:
    lines = [value for name, value in headers.items() if re.search("signature|hmac", name, re.IGNORECASE)]
    words = [word for line in lines for word in re.split(r"[\s,]+", line)]
    if not words:
        raise Problem(401, "This webhook needs a signature, such as X-Signature-256: sha256=…")
    offered = [_PREFIX.sub("", word).encode(errors="replace") for word in words]
    for key, preamble, sent_at in _schemes(secret, headers, words):
        digest = hmac.digest(key, preamble.encode(errors="replace") + body, "sha256")
        spellings = (digest.hex().encode(), digest.hex().upper().encode(), b64encode(digest))
        if any(hmac.compare_digest(word, spelling) for word in offered for spelling in spellings):
            if sent_at is not None and not _is_recent(sent_at):
                raise Problem(401, f"The signature's time is more than {MAX_AGE_SECONDS // 60} minutes off.")
            return
    raise Problem(401, "The signature does not match. Check that both sides have the same signing secret.")


def _schemes(
    secret: str, headers: Mapping[str, str], words: list[str]
) -> Iterator[tuple[bytes, str, str | None]]:
    """The key, what is signed before the body, and the time that this includes."""
    key = secret.encode()
    yield key, "", None  # GitHub, Shopify and most others
    if stamp := next((word[2:] for word in words if word.startswith("t=")), None):
        yield key, f"{stamp}.", stamp  # Stripe
    if stamp := headers.get("X-Slack-Request-Timestamp"):
        yield key, f"v0:{stamp}:", stamp
    for family in ("Webhook", "Svix"):  # Standard Webhooks
        if stamp := headers.get(f"{family}-Timestamp"):
            with suppress(ValueError):
                key = b64decode(secret.removeprefix("whsec_"), validate=True)
            yield key, f"{headers.get(f'{family}-Id')}.{stamp}.", stamp


def _is_recent(stamp: str) -> bool:
    return (
        bool(re.fullmatch("[0-9]{1,12}", stamp)) and abs(clock.now() // 1000 - int(stamp)) <= MAX_AGE_SECONDS
    )
