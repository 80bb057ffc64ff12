"""Values by where they came from, and the expressions that give them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from flowstudio.language.checker.wording import in_words
from flowstudio.language.paths import Path, is_position
from flowstudio.language.proof.cells import Cells
from flowstudio.language.proof.domains import ANYTHING, Domain
from flowstudio.language.templates import parse_template, whole_path
from flowstudio.language.values import Json, json_type

Keys: TypeAlias = tuple[str, ...]

ITEM = "*"


@dataclass(eq=False, slots=True)
class Source:
    """Where unknown values come in: the start form, or a step. As an expression, it gives a new one."""

    name: Keys  # the same in another version of the flow
    domain: Domain = ANYTHING
    label: str = ""
    made: list[Unknown] = field(default_factory=list)  # in a cycle, several may be in use at once

    def unknown(self, number: int, cells: Cells) -> Unknown:
        while len(self.made) <= number:
            self.made.append(Unknown(self, self.domain, cells))
        return self.made[number]


class Unknown:
    """A value that only a run knows, or a part of one. There is one object for each, and it never changes."""

    __slots__ = ("cells", "domain", "keys", "parent", "parts", "possible", "root", "source")

    def __init__(
        self, source: Source, domain: Domain, cells: Cells, parent: Unknown | None = None, key: str = ""
    ) -> None:
        self.source = source
        self.domain = domain
        self.cells = cells
        self.parent = parent
        self.root: Unknown = parent.root if parent else self
        self.keys: Keys = (*parent.keys, key) if parent else ()
        self.possible = domain.cells(cells)
        self.parts: dict[object, Unknown] = {}

    def member(self, key: str) -> Unknown:
        if key not in self.parts:
            self.parts[key] = Unknown(self.source, self.domain.member(key), self.cells, self, key)
        return self.parts[key]

    def item(self, for_each: object) -> Unknown:
        """Any one item of this list, as that for-each goes through it."""
        if for_each not in self.parts:
            self.parts[for_each] = Unknown(self.source, self.domain.items or ANYTHING, self.cells, self, ITEM)
        return self.parts[for_each]

    def groups_around(self) -> Iterator[Unknown]:
        """Itself, and each group of which it is a member, as far out as the nearest list."""
        term = self
        yield term
        while term.parent and term.keys[-1] not in (ITEM, "length") and not is_position(term.keys[-1]):
            term = term.parent
            yield term

    @property
    def label(self) -> str:
        if self.domain.declared and self.domain.declared.label:
            return self.domain.declared.label
        if self.parent is None:
            return self.source.label
        key = self.keys[-1]
        if key == "length":
            return f"{self.parent.label} (how many)"
        return self.parent.label if key == ITEM else in_words(key)


@dataclass(frozen=True, slots=True)
class Constant:
    value: Json
    type: str  # so that true is not 1


@dataclass(frozen=True, slots=True)
class Group:
    """An object or a list that the flow puts together. A list's keys are its positions."""

    members: tuple[tuple[str, Term], ...]
    is_list: bool = False


@dataclass(frozen=True, slots=True)
class Text:
    """Text with values in it."""

    pieces: tuple[Term, ...]
    is_address: bool = False  # so its values are escaped


@dataclass(frozen=True, slots=True)
class Read:
    variable: int
    keys: Keys = ()


# A state holds no `Read` and no `Source`: evaluating an expression replaces them.
Term: TypeAlias = Unknown | Constant | Group | Text | Read | Source


def constant(value: Json) -> Constant:
    return Constant(value, json_type(value))


NOTHING = constant(None)


def of_template(template: Json, read: Callable[[Path], Term]) -> Term:
    if type(template) is dict:
        return Group(tuple((key, of_template(part, read)) for key, part in template.items()))
    if type(template) is list:
        return Group(tuple((str(n), of_template(part, read)) for n, part in enumerate(template)), True)
    if type(template) is not str or "{{" not in template:
        return constant(template)
    if path := whole_path(template):
        return read(path)
    pieces = parse_template(template).pieces
    return Text(tuple(constant(piece) if isinstance(piece, str) else read(piece) for piece in pieces))


def group(members: Mapping[str, Term]) -> Group:
    return Group(tuple(members.items()))


def part_of(term: Term, keys: Keys) -> Term:
    for depth, key in enumerate(keys):
        if isinstance(term, Unknown):
            term = term.member(key)
        elif isinstance(term, Read):
            return Read(term.variable, term.keys + keys[depth:])
        elif isinstance(term, Source):
            return Source(term.name + keys[depth:])
        elif not isinstance(term, Group):
            return NOTHING
        elif term.is_list and key == "length":
            term = constant(len(term.members))
        else:
            term = next((member for name, member in term.members if name == key), NOTHING)
    return term


def leaves(term: Term, at: Keys = ()) -> Iterator[tuple[Keys, Term]]:
    """What a term is made of, each with its place. The values in a text are numbered."""
    if isinstance(term, Group):
        for key, member in term.members:
            yield from leaves(member, (*at, key))
    elif isinstance(term, Text):
        slots = (piece for piece in term.pieces if not isinstance(piece, Constant))
        for number, piece in enumerate(slots):
            yield from leaves(piece, (*at, f"#{number}"))
    else:
        yield at, term


def unknowns_in(term: Term) -> list[Unknown]:
    if isinstance(term, Unknown):
        return [term]
    return [leaf for _, leaf in leaves(term) if isinstance(leaf, Unknown)]


def roots(term: Term) -> list[Unknown]:
    return [unknown.root for unknown in unknowns_in(term)]


def variables(*expressions: Term) -> int:
    """Those that are read, as the bits of an integer."""
    found = 0
    for expression in expressions:
        if isinstance(expression, Read):
            found |= 1 << expression.variable
            continue
        for _, leaf in leaves(expression):
            if isinstance(leaf, Read):
                found |= 1 << leaf.variable
    return found


def room_after(term: Term, room: int) -> int:
    """Below zero if the term is too large to keep. Depth counts heavily, since a cycle can add to it."""
    if isinstance(term, Unknown):
        return -1 if len(term.keys) > 16 else room - 1
    inside = [member for _, member in term.members] if isinstance(term, Group) else ()
    share = left = room * 2 // 3
    for part in term.pieces if isinstance(term, Text) else inside:
        if (left := room_after(part, left)) < 0:
            return -1
    return room - 1 - (share - left)
