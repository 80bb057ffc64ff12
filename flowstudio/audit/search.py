"""Finds records, a bounded number at a time, so that a page and an export of any size share one way."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from heapq import merge
from operator import or_
from typing import TypeVar

from django.db.models import Q, QuerySet

from flowstudio.audit import blocks
from flowstudio.audit.blocks import block_of, seqs_of
from flowstudio.audit.models import AuditBlock, AuditRecord, AuditShelf, Summary
from flowstudio.audit.rows import Row, read_rows, tag_of
from flowstudio.audit.wording import LABELS
from flowstudio.text.search import Spellings, joined, searchable, sought_in

_Summary = TypeVar("_Summary", bound=Summary)

_BLOCKS_A_QUERY = 120  # enough for a page, even with one match in each


@dataclass(frozen=True)
class Term:
    """A word that is searched for, and the tags of the flows that have it in their names."""

    spellings: Spellings
    tags: tuple[str, ...]

    @property
    def pattern(self) -> str:
        """The space after a word is left for the next one."""
        ways = (*self.spellings, *self.tags)
        return "|".join(re.escape(one.rstrip()) + "(?= )" * one.endswith(" ") for one in ways)


def terms_of(text: str, flow_names: Mapping[str, str]) -> tuple[Term, ...]:
    """`flow_names` is by the flows' ids."""
    names = {key: searchable(name) for key, name in flow_names.items()} if text else {}

    def tags(spellings: Spellings) -> Iterator[str]:
        for key, name in names.items():
            # A word of the id finds the record as it is.
            if any(one in name for one in spellings) and spellings[0] not in key:
                yield tag_of(key)

    return tuple(Term(spellings, tuple(tags(spellings))) for spellings in sought_in(text))


@dataclass(frozen=True, kw_only=True)
class Wanted:
    actor: str | None = None
    action: str | None = None
    flow_id: str | None = None
    target: str | None = None
    run_id: str | None = None
    since: int | None = None
    until: int | None = None
    terms: tuple[Term, ...] = ()

    @property
    def actions(self) -> tuple[str, ...]:
        """`flow.*` stands for each action that begins with `flow.`."""
        if self.action is None:
            return ()
        family = (one for one in LABELS if f"{one.partition('.')[0]}.*" == self.action)
        return tuple(family) or (self.action,)

    @property
    def patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(term.pattern) for term in self.terms]


def newest_seq(workspace_id: int) -> int:
    seqs = AuditRecord.objects.filter(workspace_id=workspace_id).values_list("seq", flat=True)
    return seqs.order_by("-seq").first() or 0


def records_of_run(workspace_id: int, run_id: str) -> Iterator[Row]:
    return find(workspace_id, Wanted(run_id=run_id), up_to=newest_seq(workspace_id), newest_first=False)


def find(workspace_id: int, wanted: Wanted, *, up_to: int, newest_first: bool) -> Iterator[Row]:
    given = {
        "actor =": wanted.actor,
        "flow_id =": wanted.flow_id,
        "target =": wanted.target,
        "run_id =": wanted.run_id,
        "at >=": wanted.since,
        "at <=": wanted.until,
    }
    conditions = {condition: value for condition, value in given.items() if value is not None}
    patterns, actions = wanted.patterns, wanted.actions
    for seqs in _seqs_to_read(workspace_id, wanted, block_of(up_to), newest_first):
        rows = read_rows(workspace_id, seqs, conditions, actions) if seqs else []
        for row in reversed(rows) if newest_first else rows:
            if row.seq <= up_to and (not patterns or _holds_all(row, patterns)):
                yield row


def find_any(
    workspace_id: int, filters: Sequence[Wanted], *, up_to: int, newest_first: bool
) -> Iterator[Row]:
    """The records that match one of the filters, which must not overlap."""
    found = (find(workspace_id, wanted, up_to=up_to, newest_first=newest_first) for wanted in filters)
    return merge(*found, key=lambda row: row.seq, reverse=newest_first)


def _holds_all(row: Row, patterns: list[re.Pattern[str]]) -> bool:
    words = joined(row.words())
    return all(pattern.search(words) for pattern in patterns)


def _seqs_to_read(
    workspace_id: int, wanted: Wanted, last: int, newest_first: bool
) -> Iterator[Sequence[int]]:
    if wanted.run_id is not None:
        seqs = AuditRecord.objects.filter(run_id=wanted.run_id).values_list("workspace_id", "seq")
        numbers = {block_of(seq) for owner, seq in seqs if owner == workspace_id}
        yield from map(seqs_of, sorted(numbers, reverse=newest_first))
        return
    count = 0 if wanted == Wanted() else min(blocks.count_blocks(workspace_id), last + 1)
    not_summed_up = range(count, last + 1)
    if newest_first:
        yield from map(seqs_of, reversed(not_summed_up))
    stretches = _stretches(workspace_id, wanted, count)
    for low, high in reversed(stretches) if newest_first else stretches:
        yield from _in_blocks(workspace_id, wanted, low, high, newest_first)
    if not newest_first:
        yield from map(seqs_of, not_summed_up)


def _stretches(workspace_id: int, wanted: Wanted, count: int) -> list[tuple[int, int]]:
    """Those of the first `count` blocks that no shelf rules out: where each stretch starts and stops."""
    unfilled = blocks.shelf_of(count)
    shelves = _promising(AuditShelf.objects.filter(workspace_id=workspace_id, number__lt=unfilled), wanted)
    stretches: list[tuple[int, int]] = []
    for shelf in [*sorted(shelves.values_list("number", flat=True) if unfilled else ()), unfilled]:
        numbers = blocks.blocks_on(shelf)
        low = stretches.pop()[0] if stretches and stretches[-1][1] == numbers.start else numbers.start
        stretches.append((low, min(numbers.stop, count)))
    return stretches


def _in_blocks(
    workspace_id: int, wanted: Wanted, low: int, high: int, newest_first: bool
) -> Iterator[Sequence[int]]:
    patterns, ours = wanted.patterns, AuditBlock.objects.filter(workspace_id=workspace_id)
    promising = _promising(ours, wanted).order_by("-number" if newest_first else "number")
    rows = promising.values_list("number", *(("words", "places") if patterns else ()))
    while low < high:
        found = list(rows.filter(number__gte=low, number__lt=high)[:_BLOCKS_A_QUERY])
        for block in found:
            yield blocks.seqs_holding(patterns, *block) if patterns else seqs_of(block[0])
        if len(found) < _BLOCKS_A_QUERY:
            return
        low, high = (low, found[-1][0]) if newest_first else (found[-1][0] + 1, high)


def _promising(summaries: QuerySet[_Summary], wanted: Wanted) -> QuerySet[_Summary]:
    if wanted.since is not None:
        summaries = summaries.filter(latest__gte=wanted.since)
    if wanted.until is not None:
        summaries = summaries.filter(earliest__lte=wanted.until)
    if wanted.actor or wanted.action or wanted.flow_id:
        marks = (blocks.mark(wanted.actor, action, wanted.flow_id) for action in wanted.actions or [None])
        summaries = summaries.filter(reduce(or_, (Q(marks__contains=mark) for mark in marks)))
    for term in wanted.terms:
        by_flow = Q(words__regex="|".join(map(re.escape, term.tags))) if term.tags else Q()
        summaries = summaries.filter(
            reduce(or_, (Q(words__contains=one) for one in term.spellings)) | by_flow
        )
    return summaries
