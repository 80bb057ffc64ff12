"""Reads what a sender posts. What cannot be read in full is refused."""

import codecs
import gzip
import re
import zlib
from io import BytesIO
from typing import NamedTuple, TypeAlias
from urllib.parse import parse_qsl

from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParser, MultiPartParserError

from flowstudio.language.values import Json
from flowstudio.text import decoding
from flowstudio.web.exact_json import parse_json
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem

MAX_FORM_VALUES = 10_000

_JSON = re.compile(r"(application|text)/(x-)?json|.+\+json")
_URLENCODED = "application/x-www-form-urlencoded"
# Senders that were told nothing else label JSON as one of these.
_UNLABELLED = ("", "text/plain", _URLENCODED)
_STARTS_AS_JSON = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[{\[]")

Pair: TypeAlias = tuple[str, "str | UploadedFile[bytes]"]


class Form(NamedTuple):
    pairs: list[Pair]


class _InMemory(MemoryFileUploadHandler):
    """Of any size: the whole body is there already, since a signature covers it."""

    def handle_raw_input(self, *arguments: object, **keywords: object) -> None:
        self.activated = True


def receive(request: HttpRequest, limit: int) -> bytes:
    return _check_size(request.read(limit + 1), limit)


def read_body(request: HttpRequest, body: bytes, limit: int) -> Json | Form:
    body = _unpack(body, request.headers.get("Content-Encoding", "").lower(), limit)
    media_type, parameters = (request.content_type or "").lower(), request.content_params or {}
    if not body.removeprefix(codecs.BOM_UTF8).strip():
        return {}
    if _JSON.fullmatch(media_type) or (media_type in _UNLABELLED and _STARTS_AS_JSON.match(body)):
        return parse_json(_decode(body, _charset(parameters)))
    if media_type == _URLENCODED:
        return Form(_read_urlencoded(body, _charset(parameters)))
    if media_type == "multipart/form-data":
        return Form(_read_multipart(request, body, parameters.get("boundary", ""), _charset(parameters)))
    given = f"as {media_type[:100]}" if media_type else "with no Content-Type"
    raise Problem(
        415,
        f"A body sent {given} cannot be read. Send application/json, {_URLENCODED} or multipart/form-data.",
    )


def _check_size(body: bytes, limit: int) -> bytes:
    if len(body) > limit:
        raise Problem(413, f"What was sent is larger than the limit of {limit // MEGABYTE} MB.")
    return body


def _unpack(body: bytes, encoding: str, limit: int) -> bytes:
    # Some senders put the character set here.
    if encoding in ("", "identity", "utf-8") or not body:
        return body
    if encoding not in ("gzip", "x-gzip"):
        raise Problem(415, f"The Content-Encoding {encoding[:100]} cannot be read. Use gzip, or none.")
    try:
        return _check_size(gzip.GzipFile(fileobj=BytesIO(body)).read(limit + 1), limit)
    except (OSError, EOFError, zlib.error):
        raise Problem(400, "The body is said to be gzip, but cannot be unpacked.") from None


def _charset(parameters: dict[str, str]) -> str:
    declared = parameters.get("charset") or "utf-8"
    try:
        return decoding.codec_name(declared)
    except decoding.DecodingError:
        raise Problem(415, f"The charset {declared[:100]} cannot be read. Send UTF-8.") from None


def _decode(body: bytes, charset: str) -> str:
    try:
        return decoding.decode(body, charset).text
    except decoding.DecodingError:
        raise _wrong_charset(charset) from None


def _wrong_charset(charset: str) -> Problem:
    return Problem(400, f"The text is not {charset.upper()}. Name its charset in the Content-Type.")


def _read_urlencoded(body: bytes, charset: str) -> list[Pair]:
    text = _decode(body, charset).strip("&\r\n")
    if text.count("&") >= MAX_FORM_VALUES:
        raise Problem(413, f"A form can have up to {MAX_FORM_VALUES:,} values.")
    if (
        text.lstrip().startswith("<")
        or "\0" in text
        or any(pair and "=" not in pair for pair in text.split("&"))
    ):
        raise Problem(400, "The body is said to be a form, but is not of the shape name=value&name=value.")
    try:
        return list(parse_qsl(text, keep_blank_values=True, encoding=charset, errors="strict"))
    except UnicodeDecodeError:
        raise _wrong_charset(charset) from None


def _read_multipart(request: HttpRequest, body: bytes, boundary: str, charset: str) -> list[Pair]:
    broken = Problem(400, "The multipart body is cut off, or its parts do not match its boundary.")
    meta = {"CONTENT_TYPE": request.META["CONTENT_TYPE"], "CONTENT_LENGTH": len(body)}
    try:
        texts, files = MultiPartParser(meta, BytesIO(body), [_InMemory()], charset).parse()
    except (MultiPartParserError, ValueError, LookupError):
        raise broken from None
    except SuspiciousOperation:
        raise Problem(413, "A multipart body can have 1,000 values, 2.5 MB of text and 100 files.") from None
    pairs: list[Pair] = [(name, text) for name in texts for text in texts.getlist(name)]
    # Django passes over a part that it cannot read, and replaces bytes that it cannot decode.
    if "\ufffd".encode() not in body and any("\ufffd" in f"{name}{text}" for name, text in pairs):
        raise _wrong_charset(charset)
    pairs += [(name, file) for name in files for file in files.getlist(name)]
    delimiter = f"--{boundary}".encode()
    if delimiter + b"--" not in body or body.count(delimiter) != len(pairs) + 1:
        raise broken
    return pairs
