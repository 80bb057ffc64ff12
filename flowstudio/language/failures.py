"""The ways in which a step can fail."""

from typing import Literal

ErrorKind = Literal[
    "step-failed",
    "provider",
    "schema",
    "timeout",
    "interrupted",
    "unavailable",
    "missing-value",
    "no-branch",
    "nobody",
    "not-enough",
    "too-many",
    "too-large",
    "unconverged",
    "child",
    "escalated",
    "cancelled",
    "depth",
    "unapproved",
    "budget-steps",
    "budget-cost",
    "budget-time",
]
# After one of these, a call that changes something may have taken effect all the same.
IN_DOUBT_KINDS: tuple[ErrorKind, ...] = ("interrupted", "timeout", "too-large")


class StepError(Exception):
    """Fails the step at work. The message is for the flow's author."""

    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind: ErrorKind = kind
        self.message = message
