"""The words in which the language is spoken of to people who do not program."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice

_LONGEST_QUOTE = 80
_MAX_LISTED = 8
MAX_COMPARED = 500
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def in_words(name: str) -> str:
    """“customerId” and “customer_id” read “Customer id”."""
    words = " ".join(word if word.isupper() else word.lower() for word in _WORD.findall(name))
    return words[:1].upper() + words[1:] or name


def quoted(text: str) -> str:
    return quoted_in_full(f"{text[:_LONGEST_QUOTE]}…" if len(text) > _LONGEST_QUOTE else text)


def quoted_in_full(text: str) -> str:
    return "“" + re.sub(r"[\s\x00-\x1f\ud800-\udfff]+", " ", text) + "”"


def listed(parts: Sequence[str], last: str = "and") -> str:
    if len(parts) > _MAX_LISTED:
        parts = [*parts[: _MAX_LISTED - 1], f"{len(parts) - _MAX_LISTED + 1:,} more"]
    return listed_in_full(parts, last)


def listed_in_full(parts: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def closest(word: str, known: Iterable[str]) -> str | None:
    if len(word) > _LONGEST_QUOTE:
        return None
    folded = {name[:_LONGEST_QUOTE].casefold(): name for name in islice(known, MAX_COMPARED) if name != word}
    found = get_close_matches(word.casefold(), folded, n=1, cutoff=0.65)
    return folded[found[0]] if found else None
