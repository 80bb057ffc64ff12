"""Orders over a directed graph. Nothing here recurses, since a route may be thousands of steps long."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def forward_order(start: T, successors: Mapping[T, Sequence[T]]) -> list[T]:
    """All that `start` reaches, in reverse postorder: only the links that close a cycle point back."""
    finished = []
    seen = {start}
    stack = [(start, reversed(successors[start]))]
    while stack:
        for other in stack[-1][1]:
            if other not in seen:
                seen.add(other)
                stack.append((other, reversed(successors[other])))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[::-1]


def components(order: Sequence[T], successors: Mapping[T, Sequence[T]]) -> list[list[T]]:
    """The strongly connected components of a `forward_order`, each before those that it leads to."""
    sources: dict[T, list[T]] = {vertex: [] for vertex in order}
    for vertex in order:
        for other in successors[vertex]:
            sources[other].append(vertex)
    found = []
    placed = set()
    for head in order:
        if head not in placed:
            placed.add(head)
            members = [head]
            for member in members:
                for source in sources[member]:
                    if source not in placed:
                        placed.add(source)
                        members.append(source)
            found.append(members)
    return found


def is_cycle(component: Sequence[T], successors: Mapping[T, Sequence[T]]) -> bool:
    return len(component) > 1 or component[0] in successors[component[0]]
