"""The interpreter. No Django, no I/O and no clock: `advance.py` is the way in."""
