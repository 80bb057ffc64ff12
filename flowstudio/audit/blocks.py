"""Keeps the summaries that make the log quick to search."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from zlib import crc32

from django.db import transaction

from flowstudio.audit.models import AuditBlock, AuditHead, AuditShelf
from flowstudio.audit.rows import read_rows
from flowstudio.language import codec
from flowstudio.text.search import joined

BLOCK_SIZE = 100
SHELF_SIZE = 100  # in blocks
_BLOCKS_A_TRANSACTION = 5  # few, because no record can be written meanwhile
_SECONDS_A_TURN = 3
_PAUSE_SECONDS = 0.02  # SQLite keeps no queue for its lock, so others need a gap


def block_of(seq: int) -> int:
    return (seq - 1) // BLOCK_SIZE


def seqs_of(number: int) -> range:
    return range(number * BLOCK_SIZE + 1, (number + 1) * BLOCK_SIZE + 1)


def shelf_of(number: int) -> int:
    return number // SHELF_SIZE


def blocks_on(shelf: int) -> range:
    return range(shelf * SHELF_SIZE, (shelf + 1) * SHELF_SIZE)


@lru_cache(20_000)
def mark(actor: str | None, action: str | None, flow_id: str | None) -> str:
    """Two combinations may share a mark. That only makes a search read a block in vain."""
    return f"#{crc32(codec.dumps([actor, action, flow_id]).encode()) >> 12:05x}"


def summarise(workspace_id: int, number: int) -> AuditBlock:
    rows = read_rows(workspace_id, seqs_of(number), {})
    places = defaultdict[str, int](int)
    for row in rows:
        bit = 1 << (row.seq - 1) % BLOCK_SIZE
        for word in row.words():
            places[word] |= bit
    words = sorted(places)
    kinds = {(row.actor, row.action, row.flow_id) for row in rows}
    wanted = {some for kind in kinds for some in product(*((part, None) for part in kind))}
    return AuditBlock(
        workspace_id=workspace_id,
        number=number,
        earliest=min((row.at for row in rows), default=0),
        latest=max((row.at for row in rows), default=0),
        marks="".join(sorted({mark(*some) for some in wanted})),
        words=joined(words),
        places="".join(f"{places[word]:0{_digits_a_word()}x}" for word in words),
    )


def seqs_holding(terms: list[re.Pattern[str]], number: int, words: str, places: str) -> list[int]:
    """The records of a block in which every term is found. The other arguments are its columns."""
    width, shared = _digits_a_word(), -1
    for term in terms:
        holding, place, start = 0, -1, 0
        for found in term.finditer(words):
            place, start = place + words.count(" ", start, found.end()), found.end()
            holding |= int(places[place * width : (place + 1) * width], 16)
        if not (shared := shared & holding):
            return []
    return [seq for place, seq in enumerate(seqs_of(number)) if shared >> place & 1]


def _digits_a_word() -> int:
    """In `places`. The same for every word, so that a search need not split them."""
    return (BLOCK_SIZE + 3) // 4


def summarise_shelf(workspace_id: int, shelf: int) -> AuditShelf:
    numbers = blocks_on(shelf)
    blocks = AuditBlock.objects.filter(workspace_id=workspace_id, number__range=(numbers[0], numbers[-1]))
    earliest, latest, marks, words = zip(
        *blocks.values_list("earliest", "latest", "marks", "words"), strict=True
    )
    return AuditShelf(
        workspace_id=workspace_id,
        number=shelf,
        earliest=min(earliest),
        latest=max(latest),
        marks="#".join(sorted(set("".join(marks).split("#")))),
        words=joined(sorted(set(" ".join(words).split()))),
    )


def count_blocks(workspace_id: int) -> int:
    numbers = AuditBlock.objects.filter(workspace_id=workspace_id).values_list("number", flat=True)
    last = numbers.order_by("-number").first()
    return 0 if last is None else last + 1


def add_blocks(workspace_id: int) -> bool:
    """Sums up some of the records that have no block yet. False once there are none."""
    with transaction.atomic():
        # Under the chain's lock, so that no block is made of details that are just being erased.
        head = AuditHead.objects.select_for_update().get(workspace_id=workspace_id)
        numbers = range(count_blocks(workspace_id), head.seq // BLOCK_SIZE)[:_BLOCKS_A_TRANSACTION]
        AuditBlock.objects.bulk_create(summarise(workspace_id, number) for number in numbers)
        for shelf in range(shelf_of(numbers.start), shelf_of(numbers.stop)):
            summarise_shelf(workspace_id, shelf).save(force_insert=True)
    return bool(numbers)


def sum_up_new_records() -> None:
    heads = AuditHead.objects.values_list("workspace_id", "seq")
    behind = [workspace_id for workspace_id, seq in heads if count_blocks(workspace_id) < seq // BLOCK_SIZE]
    deadline = time.monotonic() + _SECONDS_A_TURN
    while behind and time.monotonic() < deadline:
        behind = list(filter(add_blocks, behind))
        time.sleep(_PAUSE_SECONDS)


def renew_blocks(workspace_id: int, seqs: Iterable[int]) -> None:
    """After those records were blanked, under the chain's lock."""
    count = count_blocks(workspace_id)
    numbers = {number for number in map(block_of, seqs) if number < count}
    for number in numbers:
        summarise(workspace_id, number).save(force_update=True)
    for shelf in set(map(shelf_of, numbers)) - {shelf_of(count)}:
        summarise_shelf(workspace_id, shelf).save(force_update=True)
