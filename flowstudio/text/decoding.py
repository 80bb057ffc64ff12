"""Turns bytes from outside into text: files, services' replies and webhooks' bodies."""

import codecs
from typing import NamedTuple

# Python also has codecs that are no character sets, and some of those take minutes.
_CHARSETS = (
    *("utf-8", "utf-16", "utf-32", "ascii", "iso8859", "iso2022", "cp", "mac-"),
    *("shift_jis", "euc", "gb", "big5", "koi8", "tis-620"),
)
_SUPERSETS = {"iso8859-1": "cp1252", "ascii": "utf-8"}  # what senders mean by these labels
# Recognizable by a byte order mark or by their zeros, which count for more than a label.
_MARKED = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# With these among the candidates, chardet takes short European files for them.
_RARE = ["mac-latin2", "mac-turkish", "mac-iceland", "mac-greek", "mac-cyrillic", "cp1258", "iso8859-4"]
# These have “č” where Western files have “è”, and a short file cannot show which is meant.
_EASTERN = ["cp1250", "cp1257", "iso8859-2", "iso8859-13", "iso8859-16"]
# Without German and English formats, which people elsewhere choose for want of their own.
_WESTERN_LOCALES = ("fr", "es", "it", "nl", "pt")


class DecodingError(ValueError):
    """The bytes are not text, or not in the encoding that was named."""


class Decoded(NamedTuple):
    text: str
    encoding: str


def codec_name(label: str) -> str:
    """Python's name for a character set. Raises DecodingError."""
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        name = ""
    if not name.startswith(_CHARSETS):
        raise DecodingError(f"“{label[:100]}” is not an encoding that Flowstudio can read.")
    return _SUPERSETS.get(name, name)


def decode(data: bytes, encoding: str | None = None, locale: str | None = None) -> Decoded:
    """`encoding` is one that a sender declared or a person chose. Raises DecodingError."""
    named = codec_name(encoding) if encoding else None
    if data.isascii() and b"\0" not in data and b"\x1b" not in data:
        return Decoded(data.decode(), "utf-8")  # most replies, for which chardet's 35 MB are never loaded
    import chardet

    eras = chardet.EncodingEra
    unlikely = _RARE + _EASTERN if locale and locale.startswith(_WESTERN_LOCALES) else _RARE
    try:
        found = chardet.detect(
            data,
            max_bytes=len(data),
            encoding_era=eras.ALL if named else eras.MODERN_WEB | eras.LEGACY_ISO | eras.LEGACY_MAC,
            include_encodings=[named, *_MARKED] if named else None,
            exclude_encodings=None if named else unlikely,
            no_match_encoding=None,
            empty_input_encoding=None,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
        # chardet has its own supersets, and Shift JIS's turns a backslash into “¥”.
        name = (found if found in _MARKED else named or found) or ""
        return Decoded(data.decode(name), name)
    except (LookupError, ValueError):
        raise DecodingError(
            f"The text is not {named.upper()}." if named else "These bytes are not text."
        ) from None
