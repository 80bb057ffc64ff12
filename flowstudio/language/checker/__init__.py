"""Reads a flow with everything that it refers to, and says what is wrong with it."""

from flowstudio.language.checker.report import Report, admit, check

__all__ = ["Report", "admit", "check"]
