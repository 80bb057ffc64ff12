"""Rows that would do again what an earlier row or run has done."""

from collections.abc import Collection, Iterator

from flowstudio.batches.matching import Line
from flowstudio.batches.models import BatchRow
from flowstudio.database.chunks import chunked
from flowstudio.flows.models import Flow
from flowstudio.language.flow import Flow as Definition
from flowstudio.language.normal_forms import normalize_text
from flowstudio.language.paths import parse_path, reader
from flowstudio.language.templates import spell
from flowstudio.language.values import JsonObject, is_absent
from flowstudio.runs import deduplication
from flowstudio.workspaces.models import User

_DIGESTS_PER_QUERY = 500


def without_unique_repeats(flow_id: int, flow: Definition, lines: list[Line]) -> list[Line]:
    """Leaves out the rows that `uniqueBy` would refuse. Each start is still held to it."""
    paths = [parse_path(path) for path in flow.unique_by or ()]
    if not paths or any(path and path.in_run for path in paths):
        return lines
    digests = [
        None if line.input is None else deduplication.unique_values(flow, reader(line.input))
        for line in lines
    ]
    problems: dict[str | None, str] = {}
    for chunk in chunked(filter(None, digests), _DIGESTS_PER_QUERY):
        held = deduplication.holders(flow_id).filter(unique_values__in=chunk)
        problems |= dict.fromkeys(
            held.values_list("unique_values", flat=True), deduplication.why_refused(flow)
        )
    names, kept = deduplication.names_of_unique_values(flow), []
    for line, digest in zip(lines, digests, strict=True):
        kept.append(line.left_out(problems[digest]) if digest in problems else line)
        if digest:
            problems.setdefault(digest, f"Row {line.row.number} has the same {names}.")
    return kept


def values_digest(cells: JsonObject) -> str:
    filled = {name: value for name, value in cells.items() if not is_absent(value)}
    return deduplication.digest([filled], normalize_text)


def digests_of(line: Line) -> tuple[str, str]:
    """The first survives saving the file in another way, and the second a change to the flow's fields."""
    return values_digest(line.cells), deduplication.digest([spell(cell) for cell in line.row.cells])


def without_rows_run_before(
    flow: Flow, lines: list[Line], run_again: Collection[int], actor: User
) -> list[Line]:
    """Each earlier row stands for one row here, so of two equal rows, one that never ran still can."""
    digests = {line.row.number: digests_of(line) for line in lines if line.input is not None}
    earlier = _earlier_rows(flow, digests.values())
    matched, kept = set[int](), []
    for line in lines:
        candidates = (row for digest in digests.get(line.row.number, ()) for row in earlier.get(digest, ()))
        if found := next((row for row in candidates if row.id not in matched), None):
            matched.add(found.id)
        if not found or line.row.number in run_again:
            kept.append(line)
        elif found.batch.starter_id == actor.id:
            where = f"row {found.number} of “{found.batch.file_name}”"
            kept.append(line.left_out(f"It has been run before, as {where}.", "runAgain"))
        else:
            kept.append(line.left_out("It has been run before, in someone else's batch.", "runAgain"))
    return kept


def _earlier_rows(flow: Flow, digests: Collection[tuple[str, str]]) -> dict[str, Iterator[BatchRow]]:
    """By digest, newest first. Each iterator gives a row only once."""
    rows = BatchRow.objects.filter(batch__flow=flow).select_related("batch").defer("input", "cells")
    found: dict[str, list[BatchRow]] = {}
    for n, column in enumerate(("values_digest", "sheet_digest")):
        for chunk in chunked({pair[n] for pair in digests}, _DIGESTS_PER_QUERY):
            for row in rows.filter(**{f"{column}__in": chunk}).order_by("-id"):
                found.setdefault(getattr(row, column), []).append(row)
    return {digest: iter(same) for digest, same in found.items()}


def duplicate_rows(lines: list[Line]) -> Iterator[tuple[int, str]]:
    """Equal rows of one file are all run, since two equal payments can both be owed."""
    first: dict[str, int] = {}
    for line in (line for line in lines if line.input is not None):
        if (number := first.setdefault(values_digest(line.cells), line.row.number)) != line.row.number:
            yield line.row.number, f"It has the same values as row {number}."
