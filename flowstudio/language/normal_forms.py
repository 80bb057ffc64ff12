"""Unicode's normal forms, in time that grows only with the text's length."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, TypeAlias

Form: TypeAlias = Literal["NFC", "NFKC", "NFKD"]

_LONG_STRETCH = re.compile(r"[^\x00-\x7f]{256}")
_PLAIN_SIGNS = {"Pd": "-", "Cf": ""}  # by Unicode's category: dashes, and what cannot be seen


def normalized(form: Form, text: str, normalize: Callable[[Form, str], str] = unicodedata.normalize) -> str:
    """In pieces, because Python sorts a letter's accents in quadratic time: a million take minutes."""
    if text.isascii():
        return text
    cuts = [0, *(found.end() for found in _LONG_STRETCH.finditer(text)), len(text)]
    return "".join(normalize(form, text[start:end]) for start, end in pairwise(cuts))


def fold(name: str) -> str:
    """Names of people and groups that differ only in letter case or width are the same."""
    return normalized("NFKC", name.strip()).casefold()


def normalize_text(text: str) -> str:
    """Without what typing an invoice's number again may change. Stored digests depend on this."""
    text = normalized("NFKC", text).casefold()
    plain = {ord(sign): _PLAIN_SIGNS.get(unicodedata.category(sign), sign) for sign in set(text)}
    return " ".join(text.translate(plain).split())
