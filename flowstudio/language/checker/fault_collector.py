"""Collects a flow's faults."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from flowstudio.language.checker.outline import Node
from flowstudio.language.checker.wording import MAX_COMPARED, capital, closest, quoted
from flowstudio.language.faults import ErrorCode, Fault, WarningCode, fault, severity_of
from flowstudio.language.labels import humanize
from flowstudio.language.limits import MAX_FAULTS

# Looking for a close name is slow, and a flow with thousands of faults must still be checked at once.
_MAX_HINTS = 25


class FaultCollector:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._reported: set[tuple[str, str]] = set()
        self._hints = 0
        self._counts = Counter[str]()

    def is_full(self, severity: str) -> bool:
        """Each severity has its own limit, so that no number of warnings can hide an error."""
        return self._counts[severity] >= MAX_FAULTS

    def add(self, code: ErrorCode | WarningCode, node: Node | None, at: str, message: str) -> None:
        """`at` leads from the step, or from the flow where there is none."""
        where = node.at + at if node else at
        severity = severity_of(code)
        if (where, message) not in self._reported and not self.is_full(severity):
            self._counts[severity] += 1
            self._reported.add((where, message))
            self.faults.append(fault(code, where, capital(message), node.name or None if node else None))

    def hint(self, word: str, known: Iterable[str]) -> str:
        """A sentence to append, or nothing."""
        return self.labelled_hint(word, ((name, name) for name in known))

    def labelled_hint(self, word: str, known: Iterable[tuple[str, str]]) -> str:
        """Compares names, and gives the label of the closest."""
        self._hints += 1
        labels = dict(islice(known, MAX_COMPARED)) if self._hints <= _MAX_HINTS else {}
        if not (meant := closest(word, labels)):
            return ""
        # Where the labels are alike, only the names show what is wrong.
        return f" Did you mean {quoted(meant if labels[meant] == humanize(word) else labels[meant])}?"
