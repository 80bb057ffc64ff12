"""Tool names as providers accept them: at most 64 letters, digits, `_` and `-`."""

import hashlib
import re

_LONGEST = 64
_WORDS = re.compile(r"[A-Za-z0-9-]+([._][A-Za-z0-9-]+)*")


def wire_name(name: str) -> str:
    """Depends on nothing but the name, so that old calls keep theirs when the tools on offer change."""
    # `a.b.c`, `a.b_c`, `a_b.c` and `a_b_c` must stay four names.
    if _WORDS.fullmatch(name) and ("." in name or "_" not in name):
        plain = name.replace(".", "__" if "_" in name else "_")
        if len(plain) <= _LONGEST:
            return plain
    mark = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[: _LONGEST - len(mark) - 1]}_{mark}"
