"""What the door lets through, but a person should know of before a whole sheet is started."""

from collections.abc import Iterator
from decimal import Decimal

from flowstudio.batches.matching import Line
from flowstudio.database.chunks import chunked
from flowstudio.language.fields import NamedField
from flowstudio.language.flow import Flow
from flowstudio.language.money import places_of, show_money
from flowstudio.language.paths import parse_path, reader
from flowstudio.language.values import Number, is_number
from flowstudio.runs import deduplication

_DIGESTS_A_QUERY = 500


def without_repeats(flow_id: int, flow: Flow, lines: list[Line]) -> list[Line]:
    """Leaves out the rows that `uniqueBy` would refuse. Each start is still held to it."""
    paths = [parse_path(path) for path in flow.unique_by or ()]
    if not paths or any(path and path.in_run for path in paths):
        return lines
    digests = [
        None if line.input is None else deduplication.unique_values(flow, reader(line.input))
        for line in lines
    ]
    problems: dict[str | None, str] = dict.fromkeys(_held(flow_id, digests), deduplication.why_refused(flow))
    names, kept = deduplication.names_of_unique_values(flow), []
    for line, digest in zip(lines, digests, strict=True):
        kept.append(line._replace(input=None, problem=problems[digest]) if digest in problems else line)
        if digest:
            problems.setdefault(digest, f"Row {line.number} has the same {names}.")
    return kept


def _held(flow_id: int, digests: list[str | None]) -> Iterator[str | None]:
    for lot in chunked(filter(None, digests), _DIGESTS_A_QUERY):
        yield from (
            deduplication.holders(flow_id)
            .filter(unique_values__in=lot)
            .values_list("unique_values", flat=True)
        )


def odd_amounts(fields: list[NamedField], lines: list[Line]) -> Iterator[tuple[int, str]]:
    """Each with its row's number. A sheet shows a formula's 71.964 as 71.96, and nothing here rounds it."""
    money = [(field, field.currency, places_of(field.currency)) for field in fields if field.currency]
    for line in lines:
        for field, currency, places in money:
            if is_number(amount := (line.input or {}).get(field.name)) and (odd := _oddity(amount, places)):
                yield line.number, f"“{field.label or field.name}” is {show_money(amount, currency)}, {odd}."


def _oddity(amount: Number, places: int) -> str | None:
    if amount < 0:
        return "which is below zero"
    decimals = f"{Decimal(amount):f}".partition(".")[2].rstrip("0")
    return "which has more decimals than its currency, and is not rounded" if len(decimals) > places else None
