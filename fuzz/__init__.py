"""Fuzzers, run by hand; see docs/limits.md. What they find is kept in tests/."""
