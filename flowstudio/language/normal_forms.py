"""Unicode's normal forms, in time that grows only with the text's length."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, TypeAlias

Form: TypeAlias = Literal["NFC", "NFKC", "NFKD"]

_LONG_STRETCH = re.compile(r"[^\x00-\x7f]{256}")


def normalized(form: Form, text: str, normalize: Callable[[Form, str], str] = unicodedata.normalize) -> str:
    """In pieces, because Python sorts a letter's accents in quadratic time: a million take minutes."""
    if text.isascii():
        return text
    cuts = [0, *(found.end() for found in _LONG_STRETCH.finditer(text)), len(text)]
    return "".join(normalize(form, text[start:end]) for start, end in pairwise(cuts))
