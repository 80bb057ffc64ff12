"""Finds audit records in bounded batches, so that a page and an export of any size use the same code."""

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

_BLOCKS_PER_QUERY = 120  # enough for a page, even with one match in each


@dataclass(frozen=True)
class Term:
    """A word that is searched for, and the tags of the flows that have it in their names."""

    spellings: Spellings
    tags: tuple[str, ...]

    @property
    def pattern(self) -> str:
        """A trailing space is a lookahead, because it is also the leading space of the next word."""
        spellings = (*self.spellings, *self.tags)
        return "|".join(
            re.escape(spelling.rstrip()) + "(?= )" * spelling.endswith(" ") for spelling in spellings
        )


def terms_of(text: str, flow_names: Mapping[str, str]) -> tuple[Term, ...]:
    """`flow_names` is by the flows' ids."""
    names = {key: searchable(name) for key, name in flow_names.items()} if text else {}

    def tags(spellings: Spellings) -> Iterator[str]:
        for key, name in names.items():
            # A word that is in the id needs no tag: the id itself is indexed.
            if any(spelling in name for spelling in spellings) and spellings[0] not in key:
                yield tag_of(key)

    return tuple(Term(spellings, tuple(tags(spellings))) for spellings in sought_in(text))


@dataclass(frozen=True, kw_only=True)
class RecordFilter:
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
        family = (action for action in LABELS if f"{action.partition('.')[0]}.*" == self.action)
        return tuple(family) or (self.action,)

    @property
    def patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(term.pattern) for term in self.terms]


def newest_seq(workspace_id: int) -> int:
    seqs = AuditRecord.objects.filter(workspace_id=workspace_id).values_list("seq", flat=True)
    return seqs.order_by("-seq").first() or 0


def records_of_run(workspace_id: int, run_id: str) -> Iterator[Row]:
    return find(workspace_id, RecordFilter(run_id=run_id), up_to=newest_seq(workspace_id), newest_first=False)


def find(workspace_id: int, criteria: RecordFilter, *, up_to: int, newest_first: bool) -> Iterator[Row]:
    given = {
        "actor =": criteria.actor,
        "flow_id =": criteria.flow_id,
        "target =": criteria.target,
        "run_id =": criteria.run_id,
        "at >=": criteria.since,
        "at <=": criteria.until,
    }
    conditions = {condition: value for condition, value in given.items() if value is not None}
    patterns, actions = criteria.patterns, criteria.actions
    for seqs in _seqs_to_read(workspace_id, criteria, block_of(up_to), newest_first):
        rows = read_rows(workspace_id, seqs, conditions, actions) if seqs else []
        for row in reversed(rows) if newest_first else rows:
            if row.seq <= up_to and (not patterns or _matches_all(row, patterns)):
                yield row


def find_any(
    workspace_id: int, filters: Sequence[RecordFilter], *, up_to: int, newest_first: bool
) -> Iterator[Row]:
    """The records that match one of the filters, which must not overlap."""
    found = (find(workspace_id, criteria, up_to=up_to, newest_first=newest_first) for criteria in filters)
    return merge(*found, key=lambda row: row.seq, reverse=newest_first)


def _matches_all(row: Row, patterns: list[re.Pattern[str]]) -> bool:
    words = joined(row.words())
    return all(pattern.search(words) for pattern in patterns)


def _seqs_to_read(
    workspace_id: int, criteria: RecordFilter, last: int, newest_first: bool
) -> Iterator[Sequence[int]]:
    if criteria.run_id is not None:
        seqs = AuditRecord.objects.filter(run_id=criteria.run_id).values_list("workspace_id", "seq")
        numbers = {block_of(seq) for owner, seq in seqs if owner == workspace_id}
        yield from map(seqs_of, sorted(numbers, reverse=newest_first))
        return
    count = 0 if criteria == RecordFilter() else min(blocks.count_blocks(workspace_id), last + 1)
    unindexed = range(count, last + 1)
    if newest_first:
        yield from map(seqs_of, reversed(unindexed))
    ranges = _block_ranges(workspace_id, criteria, count)
    for low, high in reversed(ranges) if newest_first else ranges:
        yield from _in_blocks(workspace_id, criteria, low, high, newest_first)
    if not newest_first:
        yield from map(seqs_of, unindexed)


def _block_ranges(workspace_id: int, criteria: RecordFilter, count: int) -> list[tuple[int, int]]:
    """The start and stop of each run of blocks, among the first `count`, that no shelf rules out."""
    unfilled = blocks.shelf_of(count)
    shelves = _candidates(AuditShelf.objects.filter(workspace_id=workspace_id, number__lt=unfilled), criteria)
    ranges: list[tuple[int, int]] = []
    for shelf in [*sorted(shelves.values_list("number", flat=True) if unfilled else ()), unfilled]:
        numbers = blocks.blocks_on(shelf)
        low = ranges.pop()[0] if ranges and ranges[-1][1] == numbers.start else numbers.start
        ranges.append((low, min(numbers.stop, count)))
    return ranges


def _in_blocks(
    workspace_id: int, criteria: RecordFilter, low: int, high: int, newest_first: bool
) -> Iterator[Sequence[int]]:
    patterns, stored = criteria.patterns, AuditBlock.objects.filter(workspace_id=workspace_id)
    candidates = _candidates(stored, criteria).order_by("-number" if newest_first else "number")
    rows = candidates.values_list("number", *(("words", "places") if patterns else ()))
    while low < high:
        found = list(rows.filter(number__gte=low, number__lt=high)[:_BLOCKS_PER_QUERY])
        for block in found:
            yield blocks.matching_seqs(patterns, *block) if patterns else seqs_of(block[0])
        if len(found) < _BLOCKS_PER_QUERY:
            return
        low, high = (low, found[-1][0]) if newest_first else (found[-1][0] + 1, high)


def _candidates(summaries: QuerySet[_Summary], criteria: RecordFilter) -> QuerySet[_Summary]:
    if criteria.since is not None:
        summaries = summaries.filter(latest__gte=criteria.since)
    if criteria.until is not None:
        summaries = summaries.filter(earliest__lte=criteria.until)
    if criteria.actor or criteria.action or criteria.flow_id:
        marks = (
            blocks.mark(criteria.actor, action, criteria.flow_id) for action in criteria.actions or [None]
        )
        summaries = summaries.filter(reduce(or_, (Q(marks__contains=mark) for mark in marks)))
    for term in criteria.terms:
        by_flow = Q(words__regex="|".join(map(re.escape, term.tags))) if term.tags else Q()
        summaries = summaries.filter(
            reduce(or_, (Q(words__contains=spelling) for spelling in term.spellings)) | by_flow
        )
    return summaries
