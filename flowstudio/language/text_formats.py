"""The formats that a text field can ask for."""

import re
from urllib.parse import urlsplit

from flowstudio.language.fields import TextFormat

_MAX_EMAIL_LENGTH = 254
_LABEL = r"[^\W_](?:[\w-]*[^\W_])?"
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_EMAIL = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+")
_PHONE = re.compile(r"\(?\+?[0-9 ()./\u00a0-]+")
_PHONE_DIGITS = range(5, 18)  # the 15 of an international number, and a prefix such as 00
_IBAN = re.compile(r"[A-Z]{2}(?!00|01|99)[0-9]{2}[A-Z0-9]{11,30}")


def read_text(text: str, format: TextFormat | None) -> str:
    """The text as it is kept; else ValueError."""
    match format:
        case "email":
            return _email(text.strip())
        case "url":
            return _url(text.strip())
        case "phone":
            return _phone(text.strip())
        case "iban":
            return _iban("".join(text.split()))
    return text


def _email(text: str) -> str:
    if len(text) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(text):
        raise ValueError("must be an email address, such as name@example.com")
    return text


def _url(text: str) -> str:
    try:
        parts = urlsplit(text)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or " " in text or not text.isprintable():
        raise ValueError("must be a web address, such as https://example.com")
    return text


def _phone(text: str) -> str:
    if not _PHONE.fullmatch(text) or sum(map(str.isdigit, text)) not in _PHONE_DIGITS:
        raise ValueError("must be a phone number, such as +44 20 7946 0000")
    return text


def _iban(text: str) -> str:
    """In capitals and without spaces, so that one account has one spelling."""
    iban = text.upper()
    if not text.isascii() or not _IBAN.fullmatch(iban):
        raise ValueError("must be an IBAN, such as DE89 3704 0044 0532 0130 00")
    if int("".join(str(int(letter, 36)) for letter in iban[4:] + iban[:4])) % 97 != 1:
        raise ValueError("is not a valid IBAN: its check digits do not fit, so look for a typing mistake")
    return iban
