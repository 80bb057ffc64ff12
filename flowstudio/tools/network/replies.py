"""Reads a reply's body: unpacked within a size limit, decoded, and parsed if it is JSON."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress

import httpx

from flowstudio.language import codec
from flowstudio.language.values import Json
from flowstudio.text import decoding

MAX_REPLY_BYTES = 10_000_000
_EXCERPT_LENGTH = 300
_SCRUBBED_LENGTH = 200_000  # so far past the excerpt that no secret in it is cut in two
# An escaped backslash, a whole pair, or half of one, as JavaScript leaves it when it cuts text in an emoji.
_ESCAPES = re.compile(
    r"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE
)


class UnreadableReplyError(Exception):
    """Its message completes “The reply …”."""


async def read_body(reply: httpx.Response) -> Json:
    data = await read_bytes(reply)
    if not data:
        return None
    text = decode(data, reply.charset_encoding)
    media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if not media_type.endswith(("/json", "+json")):
        return text
    try:
        return codec.read(_replace_lone_surrogates(text)) if text.strip() else None
    except codec.UnreadableJsonError as error:
        raise UnreadableReplyError(f"could not be read. {error}") from None


def _replace_lone_surrogates(text: str) -> str:
    """One broken character must not put a whole payment in doubt."""
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _ESCAPES.sub(lambda found: "\ufffd" if found[1] else found[0], text)


async def read_excerpt(reply: httpx.Response, scrub: Callable[[str], str]) -> str:
    """The start of a refusal, which often says why. Its status stands even if the rest cannot be read."""
    try:
        text = decode(await read_bytes(reply), reply.charset_encoding)
    except (UnreadableReplyError, httpx.TransportError):
        return ""
    line = " ".join(scrub(text[:_SCRUBBED_LENGTH])[: _EXCERPT_LENGTH * 10].replace("\0", " ").split())
    if line.lower().startswith(("<!", "<html")):  # an error page starts with markup, not with a reason
        return ""
    return line if len(line) <= _EXCERPT_LENGTH else line[:_EXCERPT_LENGTH] + "…"


async def read_bytes(reply: httpx.Response) -> bytes:
    data = bytearray()
    async for chunk in reply.aiter_raw():
        data += chunk
        _check_size(data)
    packing = reply.headers.get("content-encoding", "").strip().lower()
    if data and packing in ("gzip", "x-gzip", "deflate"):
        return _decompress(bytes(data))
    if data and packing in ("br", "zstd", "compress"):
        raise UnreadableReplyError(f"is packed as “{packing}”, which Flowstudio cannot unpack.")
    return bytes(data)


def _decompress(packed: bytes) -> bytes:
    """httpx would unpack each chunk whole, however large it turned out."""
    for window in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):  # gzip or zlib, then bare deflate
        unpacker = zlib.decompressobj(window)
        with suppress(zlib.error):
            data = unpacker.decompress(packed, MAX_REPLY_BYTES + 1)
            _check_size(data)
            if unpacker.eof and not unpacker.unused_data.strip(b"\0\r\n"):
                return data
    raise UnreadableReplyError("could not be unpacked.")


def _check_size(data: bytes | bytearray) -> None:
    if len(data) > MAX_REPLY_BYTES:
        raise UnreadableReplyError(f"is larger than the limit of {MAX_REPLY_BYTES // 1_000_000} MB.")


def decode(data: bytes, declared: str | None) -> str:
    """A wrong label, or a stray byte, must not put a whole payment in doubt."""
    for encoding in (declared, None):
        with suppress(decoding.DecodingError):
            return decoding.decode(data, encoding).text
    return data.decode(errors="replace")
