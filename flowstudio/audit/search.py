"""Finds records, a bounded number at a time, so that a page and an export of any size share one way."""

from collections.abc import Iterator
from dataclasses import dataclass

from flowstudio.audit.blocks import Row, block_of, count_blocks, fold, mark, read_rows, span_of
from flowstudio.audit.models import AuditBlock, AuditRecord

_BLOCKS_A_QUERY = 120  # enough for a page, even with one match in each


@dataclass(frozen=True, kw_only=True)
class Wanted:
    actor: str | None = None
    action: str | None = None
    flow_id: str | None = None
    run_id: str | None = None
    since: int | None = None
    until: int | None = None
    text: str = ""

    @property
    def words(self) -> list[str]:
        return fold(self.text).split()


def newest_seq(workspace_id: int) -> int:
    seqs = AuditRecord.objects.filter(workspace_id=workspace_id).values_list("seq", flat=True)
    return seqs.order_by("-seq").first() or 0


def records_of_run(workspace_id: int, run_id: str) -> Iterator[Row]:
    return find(workspace_id, Wanted(run_id=run_id), up_to=newest_seq(workspace_id), newest_first=False)


def find(workspace_id: int, wanted: Wanted, *, up_to: int, newest_first: bool) -> Iterator[Row]:
    given = {
        "actor =": wanted.actor,
        "action =": wanted.action,
        "flow_id =": wanted.flow_id,
        "run_id =": wanted.run_id,
        "at >=": wanted.since,
        "at <=": wanted.until,
    }
    conditions = {condition: value for condition, value in given.items() if value is not None}
    words = wanted.words
    for number in _blocks_to_read(workspace_id, wanted, block_of(up_to), newest_first):
        first, last = span_of(number)
        rows = read_rows(workspace_id, first, min(last, up_to), conditions)
        for row in reversed(rows) if newest_first else rows:
            if not words or row.has(words):
                yield row


def _blocks_to_read(workspace_id: int, wanted: Wanted, last: int, newest_first: bool) -> Iterator[int]:
    if wanted.run_id is not None:
        seqs = AuditRecord.objects.filter(run_id=wanted.run_id).values_list("workspace_id", "seq")
        numbers = {block_of(seq) for owner, seq in seqs if owner == workspace_id}
        yield from sorted(numbers, reverse=newest_first)
        return
    count = 0 if wanted == Wanted() else min(count_blocks(workspace_id), last + 1)
    not_summed_up = range(count, last + 1)
    if newest_first:
        yield from reversed(not_summed_up)
    yield from _promising(workspace_id, wanted, count, newest_first)
    if not newest_first:
        yield from not_summed_up


def _promising(workspace_id: int, wanted: Wanted, count: int, newest_first: bool) -> Iterator[int]:
    blocks = AuditBlock.objects.filter(workspace_id=workspace_id)
    if wanted.since is not None:
        blocks = blocks.filter(latest__gte=wanted.since)
    if wanted.until is not None:
        blocks = blocks.filter(earliest__lte=wanted.until)
    if wanted.actor or wanted.action or wanted.flow_id:
        blocks = blocks.filter(marks__contains=mark(wanted.actor, wanted.action, wanted.flow_id))
    for word in wanted.words:
        blocks = blocks.filter(words__contains=word)
    numbers = blocks.order_by("-number" if newest_first else "number").values_list("number", flat=True)
    low, high = 0, count
    while low < high:
        found = list(numbers.filter(number__gte=low, number__lt=high)[:_BLOCKS_A_QUERY])
        yield from found
        if len(found) < _BLOCKS_A_QUERY:
            return
        low, high = (low, found[-1]) if newest_first else (found[-1] + 1, high)
