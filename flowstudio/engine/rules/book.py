"""A workspace's rules as they stand, and which of them hold for a call or a person."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from flowstudio.engine.rules.records import Standing
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.normal_forms import fold
from flowstudio.language.paths import walk
from flowstudio.language.rules import Rule, Rules, Target, only_reads, target_keys, targets_of
from flowstudio.language.steps import ToolStep
from flowstudio.language.tables import HOLD, KEEP
from flowstudio.language.values import Json


@dataclass(frozen=True, eq=False)
class RuleBook:
    rules: Rules = field(default_factory=dict)
    addresses: Mapping[Target, str] = field(default_factory=dict)  # the base addresses of web services
    titles: Mapping[Target, str] = field(default_factory=dict)  # the names of tables

    def title_of(self, target: Target) -> str:
        return self.titles.get(target, target.name)


NO_RULES = RuleBook()


class Demand(NamedTuple):
    """A rule that applies, and the input that it is judged on."""

    target: Target
    rule: Rule
    input: Json


def demands_on(
    book: RuleBook, tool: ToolSignature | None, name: str, given: Json, holds: Sequence[Json], zone: tzinfo
) -> list[Demand]:
    """`holds` has the input of each hold that a `rows.keep` would keep."""
    judged: Iterable[tuple[Target, Json]]
    if name == KEEP:
        judged = ((Target("table", hold["table"]), hold) for hold in holds)
    elif tool is None:  # its connection no longer lists it, so nobody knows that it only reads
        judged = [(Target("connection", name.partition("/")[0]), given)]
    else:
        judged = ((target, given) for target in targets_of(tool, given) or _by_address(book, tool, given))
    return [
        Demand(target, rule, sent)
        for target, sent in judged
        for rule in book.rules.get(target, ())
        if rule.applies(sent, zone)
    ]


def _by_address(book: RuleBook, tool: ToolSignature, given: Json) -> Iterator[Target]:
    """Leaving the connection out of a step is no way round its rules."""
    for key in () if only_reads(tool, given) else tool.addresses:
        if type(address := walk(given, (key,))) is str and (place := _place(address)):
            yield from (target for target, base in book.addresses.items() if place.startswith(_place(base)))


def _place(address: str) -> str:
    """One spelling for the ways to write an address that servers take as the same. It ends in a slash."""
    try:
        parts = urlsplit(address.strip())
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return ""
    path = posixpath.normpath("/" + unquote(parts.path).replace("\\", "/").lstrip("/"))
    return fold(f"{(parts.hostname or '').rstrip('.')}{port}{path.rstrip('/')}/")


@lru_cache(maxsize=256)
def targets_within(book: RuleBook, top: CheckedFlow) -> frozenset[Target]:
    """Those with rules that a run of the flow may change something through, judging by its text alone."""
    steps = (step for flow in (top, *top.called.values()) for step in flow.steps.values())
    calls = [(step.tool, step.input) for step in steps if isinstance(step, ToolStep)]
    calls += [(name, "{{$}}") for agent in top.agents.values() for name in agent.tools]
    return frozenset(
        target
        for name, written in calls
        if (tool := top.tools.get(name))
        for target in _possible_targets(book, tool, written)
        if target in book.rules
    )


def _possible_targets(book: RuleBook, tool: ToolSignature, written: Json) -> Iterator[Target]:
    if type(written) is dict and only_reads(tool, written) and tool.name != HOLD:
        return
    yield from targets_of(tool, written) or _by_address(book, tool, written)
    for key, kind in ({"table": "table"} if tool.name == HOLD else target_keys(tool)).items():
        named = walk(written, (key,)) if type(written) is dict else written
        if type(named) is str:
            yield from (
                target
                for target in book.rules
                if target.kind == kind and ("{{" in named or target.name == named)
            )


def counts_for(rule: Rule, standing: Standing | None) -> bool:
    if standing is None:
        return False
    if (named := rule.approvers) is None:
        return standing.is_reviewer
    return (
        (named.manager and standing.is_manager)
        or not set(map(fold, named.users or ())).isdisjoint(map(fold, standing.logins))
        or not set(map(fold, named.groups or ())).isdisjoint(map(fold, standing.groups))
    )
