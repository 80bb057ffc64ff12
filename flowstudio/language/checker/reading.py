"""Checks the paths and templates that one step reads, and gives their types."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Protocol

from flowstudio.language.checker.dataflow import BLANK, NULL, UNSET, Keys
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.lookup import Unknown, Value
from flowstudio.language.checker.outline import Node
from flowstudio.language.checker.value_types import (
    ANY,
    TEXT,
    Member,
    ValueType,
    either,
    list_of,
    object_of,
    of_literal,
)
from flowstudio.language.checker.wording import quoted
from flowstudio.language.faults import ErrorCode, WarningCode, pointer
from flowstudio.language.money import EACH_ITEM
from flowstudio.language.paths import Path, parse_path
from flowstudio.language.steps import AgentStep, BranchStep, TeamStep
from flowstudio.language.templates import parse_template, whole_path
from flowstudio.language.values import Json

# What a card or a form merely shows may be left empty by design.
EMPTY_BY_DESIGN = BLANK | NULL


class ValueSource(Protocol):
    """The state of a run, or the fields of a form."""

    keys_read: set[str]

    def find(self, path: Path, state: int | None, proven: Container[Keys]) -> Value | Unknown: ...


@dataclass(slots=True)
class Reading:
    lookup: ValueSource
    collector: FaultCollector
    currencies: dict[Path, str]
    node: Node | None  # None: the flow's own title and `uniqueBy`
    state: int | None
    proven: frozenset[Keys] = frozenset()
    allowed: int = 0  # the ways of being absent that no read is warned of
    owner: str | None = None  # what messages speak of, where that is a part of the step or flow

    @property
    def subject(self) -> str:
        return self.owner or (self.node.title if self.node else "The flow")

    def knowing(self, proven: set[Keys]) -> Reading:
        return replace(self, proven=self.proven | proven) if proven else self

    def report(self, code: ErrorCode | WarningCode, at: str, predicate: str) -> None:
        self.collector.add(code, self.node, at, f"{self.subject} {predicate}")

    def path(self, text: str, at: str, allow: int = 0) -> Value:
        """`allow` holds the ways of being absent that need no warning. A faulty path has the type `any`."""
        if path := parse_path(text):
            return self.read(path, at, allow)
        if text.strip():
            self._not_a_path(text, at)
        else:
            self.report("bad-template", at, "needs a value here, and none is picked yet.")
        return Value(ANY, (text,))

    def paths(self, texts: list[str] | None, at: str, allow: int = 0) -> list[Value]:
        return [self.path(text, f"{at}/{number}", allow) for number, text in enumerate(texts or ())]

    def read(self, path: Path, at: str, allow: int = 0) -> Value:
        found = self.lookup.find(path, self.state, self.proven)
        if not path.in_run and not (self.node and self.node.question):
            self.lookup.keys_read.update(path.keys[:1])
        if isinstance(found, Unknown):
            value = Value(ANY, found.labels)
            self.report("unknown-value", at, f"uses {value.title}, but {found.reason}.{self.hint(found)}")
            return value
        if gaps := found.gaps & ~(allow | self.allowed):
            self.report("maybe-missing", at, f"uses {found.title}, which {_why_missing(found, gaps)}.")
        self._note_currencies(path, found.type)
        return found

    def hint(self, unknown: Unknown) -> str:
        return self.collector.labelled_hint(unknown.key, unknown.known)

    def _note_currencies(self, path: Path, kind: ValueType) -> None:
        if kind.currency:
            self.currencies[path] = kind.currency
        elif self.node and isinstance(self.node.step, AgentStep | TeamStep | BranchStep):
            inside = (
                [(EACH_ITEM, kind.items)]
                if kind.items
                else [(member.name, member.type) for member in kind.members]
            )
            for key, inner in inside:
                self._note_currencies(Path((*path.keys, key), path.in_run), inner)

    def text(self, text: str | None, at: str, allow: int = 0) -> None:
        if text is None or "{{" not in text:
            return
        template = parse_template(text)
        if template.unclosed:
            self.report("bad-template", at, "has text in which a value is opened with “{{” and never closed.")
        for written in template.not_paths:
            self._not_a_path(written, at)
        for piece in template.pieces:
            if isinstance(piece, Path):
                self.read(piece, at, allow)

    def template(self, template: Json, at: str, allow: int = 0) -> ValueType:
        if type(template) is dict:
            return object_of(
                Member(key, self.template(part, at + pointer(key), allow)) for key, part in template.items()
            )
        if type(template) is list:
            return list_of(
                either([self.template(part, f"{at}/{n}", allow) for n, part in enumerate(template)])
            )
        if type(template) is not str or "{{" not in template:
            return of_literal(template)
        if path := whole_path(template):
            return self.read(path, at, allow).type
        self.text(template, at, allow)
        return ANY if _may_spell_a_date(template) else TEXT

    def _not_a_path(self, written: str, at: str) -> None:
        advice = "Only a value can stand here, not a calculation."
        self.report("bad-template", at, f"has {quoted(written)} where a value belongs. {advice}")


def _may_spell_a_date(template: str) -> bool:
    fixed = "".join(piece for piece in parse_template(template).pieces if isinstance(piece, str))
    return set(fixed) <= set("0123456789-+:.TZ") and bool(set(fixed) & set("-:"))


def _why_missing(value: Value, gaps: int) -> str:
    setter = value.setter.title if value.setter else "a step"
    if gaps & UNSET:
        return f"may be missing: a run can get here without {setter} having set it"
    if gaps & NULL and value.setter and value.setter.kind == "tool":
        return f"may be empty: {setter} can find no row. First check that it is there"
    if gaps & NULL:
        return f"may be empty: {setter} can end without an answer"
    return "is optional and may be missing. Give it a default, or first check that it is there"
