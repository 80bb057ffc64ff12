"""The log's search index: a block summarises 100 records, and a shelf summarises 100 blocks."""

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
_BLOCKS_PER_TRANSACTION = 5  # few, because no record can be written meanwhile
_SECONDS_PER_PASS = 3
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
    """A short hash of a filter's values. A collision only makes a search read one block too many."""
    return f"#{crc32(codec.dumps([actor, action, flow_id]).encode()) >> 12:05x}"


def summarise(workspace_id: int, number: int) -> AuditBlock:
    rows = read_rows(workspace_id, seqs_of(number), {})
    places = defaultdict[str, int](int)
    for row in rows:
        bit = 1 << (row.seq - 1) % BLOCK_SIZE
        for word in row.words():
            places[word] |= bit
    words = sorted(places)
    values = {(row.actor, row.action, row.flow_id) for row in rows}
    combinations = {
        combination for value in values for combination in product(*((part, None) for part in value))
    }
    return AuditBlock(
        workspace_id=workspace_id,
        number=number,
        earliest=min((row.at for row in rows), default=0),
        latest=max((row.at for row in rows), default=0),
        marks="".join(sorted({mark(*combination) for combination in combinations})),
        words=joined(words),
        places="".join(f"{places[word]:0{_digits_per_word()}x}" for word in words),
    )


def matching_seqs(terms: list[re.Pattern[str]], number: int, words: str, places: str) -> list[int]:
    """The records of a block in which every term is found. The other arguments are its columns."""
    width, shared = _digits_per_word(), -1
    for term in terms:
        holding = start = 0
        place = -1
        for found in term.finditer(words):
            place, start = place + words.count(" ", start, found.end()), found.end()
            holding |= int(places[place * width : (place + 1) * width], 16)
        if not (shared := shared & holding):
            return []
    return [seq for place, seq in enumerate(seqs_of(number)) if shared >> place & 1]


def _digits_per_word() -> int:
    """Hex digits for each word in `places`. The width is fixed, so a search can slice it."""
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
    """Indexes some of the records that have no block yet. Returns False once there are none."""
    with transaction.atomic():
        # Under the chain's lock, so that no block is made of details that are just being erased.
        head = AuditHead.objects.select_for_update().get(workspace_id=workspace_id)
        numbers = range(count_blocks(workspace_id), head.seq // BLOCK_SIZE)[:_BLOCKS_PER_TRANSACTION]
        AuditBlock.objects.bulk_create(summarise(workspace_id, number) for number in numbers)
        for shelf in range(shelf_of(numbers.start), shelf_of(numbers.stop)):
            summarise_shelf(workspace_id, shelf).save(force_insert=True)
    return bool(numbers)


def index_new_records() -> None:
    heads = AuditHead.objects.values_list("workspace_id", "seq")
    behind = [workspace_id for workspace_id, seq in heads if count_blocks(workspace_id) < seq // BLOCK_SIZE]
    deadline = time.monotonic() + _SECONDS_PER_PASS
    while behind and time.monotonic() < deadline:
        behind = list(filter(add_blocks, behind))
        time.sleep(_PAUSE_SECONDS)


def reindex_blocks(workspace_id: int, seqs: Iterable[int]) -> None:
    """Call it under the chain's lock, after those records were blanked."""
    count = count_blocks(workspace_id)
    numbers = {number for number in map(block_of, seqs) if number < count}
    for number in numbers:
        summarise(workspace_id, number).save(force_update=True)
    for shelf in set(map(shelf_of, numbers)) - {shelf_of(count)}:
        summarise_shelf(workspace_id, shelf).save(force_update=True)
