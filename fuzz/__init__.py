"""Fuzzers, run by hand; see docs/development.md. What they find is kept in tests/."""
