"""Checks stored history against its hashes. Apps with history of their own register a verifier."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import connection, transaction

from flowstudio.audit import chain
from flowstudio.audit.blocks import blocks_on, count_blocks, seqs_of, shelf_of, summarise, summarise_shelf
from flowstudio.audit.erasure import FILE_ERASED, RUN_ERASED
from flowstudio.audit.models import BLANK_RECORD, AuditBlock, AuditHead, AuditRecord, AuditShelf, Summary
from flowstudio.workspaces.models import Workspace

# What reading a row can raise when a column holds something that Flowstudio never wrote.
_UNREADABLE = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, AssertionError, RecursionError),
    *(msgspec.MsgspecError, ObjectDoesNotExist, ValidationError),
)


class AlteredError(Exception):
    """Its message names the first bad record."""


# By what each checks. It only reads, and returns how many it checked or raises AlteredError.
verifiers: dict[str, Callable[[Workspace], int]] = {}


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Names a row that was changed into something unreadable."""
    try:
        yield
    except _UNREADABLE as error:
        raise AlteredError(f"{what} was changed, and can no longer be read.") from error


def verify(only: Workspace | None = None) -> dict[str, int]:
    counts = {}
    with _snapshot(), _tolerate_bad_utf8():
        workspaces = [only] if only else list(Workspace.objects.order_by("id"))
        for what, verifier in ({"audit records": _verify_log} | verifiers).items():
            counts[what] = 0
            for workspace in workspaces:
                with reading(f"One of the {what} of the workspace {workspace.name}"):
                    counts[what] += verifier(workspace)
    return counts


@contextmanager
def _snapshot() -> Iterator[None]:
    """One view of the database for all verifiers, which does not hold up a running server."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would take the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def _tolerate_bad_utf8() -> Iterator[None]:
    """SQLite stores text that is not UTF-8, and its driver would then fail without saying in which row."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    connection.connection.text_factory = lambda data: data.decode(errors="surrogateescape")
    try:
        yield
    finally:
        connection.connection.text_factory = str


def _verify_log(workspace: Workspace) -> int:
    def name(seq: int) -> str:
        return f"Audit record {seq} of the workspace {workspace.name}"

    records = AuditRecord.objects.filter(workspace=workspace)
    files_erased = dict(records.filter(action=FILE_ERASED).values_list("target", "seq"))
    seq, seal = 0, chain.START
    for seq, entry in enumerate(records.order_by("seq").iterator(chunk_size=500), 1):
        with reading(name(seq)):
            if fault := _fault_of(entry, seq, seal, files_erased):
                raise AlteredError(f"{name(seq)} {fault}.")
            seal = chain.seal(entry.hash)
    # A workspace is made together with its first person, so it always has a record.
    if not AuditHead.objects.filter(workspace=workspace, seq=seq, seal=seal).exists():
        raise AlteredError(f"{name(seq + 1)} is missing: the newest records were removed.")
    _verify_blocks(workspace)
    return seq


def _fault_of(entry: AuditRecord, seq: int, seal: str, files_erased: dict[str, int]) -> str | None:
    if entry.seq != seq:
        return "is missing"
    if {"details": entry.details, "salt": entry.salt} == BLANK_RECORD:
        if not _was_erased(entry, files_erased):
            return "was blanked, but no erasure is recorded"
    elif entry.digest != chain.digest(entry.salt, entry.details):
        return "has had its details changed"
    if entry.hash != entry.hash_after(seal):
        return "does not match its hash: it was changed, or audit.key is not the original"
    return None


def _was_erased(entry: AuditRecord, files_erased: dict[str, int]) -> bool:
    """The erasure's record comes later in the chain, so a forged one fails verification itself."""
    if files_erased.get(entry.target, 0) > entry.seq:
        return True
    if entry.run_id is None:
        return False
    erasures = AuditRecord.objects.filter(run_id=entry.run_id, action=RUN_ERASED)
    return any(
        workspace_id == entry.workspace_id and seq > entry.seq
        for workspace_id, seq in erasures.values_list("workspace_id", "seq")
    )


def _verify_blocks(workspace: Workspace) -> None:
    """A changed summary would hide records from a search or an export."""
    blocks = AuditBlock.objects.filter(workspace=workspace).order_by("number")
    for number, block in enumerate(blocks.iterator(chunk_size=100)):
        _compare(workspace, block, summarise(workspace.id, number), range(number, number + 1))
    for number in range(shelf_of(count_blocks(workspace.id))):
        shelf = AuditShelf.objects.filter(workspace=workspace, number=number).first()
        _compare(workspace, shelf, summarise_shelf(workspace.id, number), blocks_on(number))


def _compare(workspace: Workspace, stored: Summary | None, expected: Summary, blocks: range) -> None:
    columns = [field.attname for field in expected._meta.concrete_fields]
    if any(getattr(stored, column, None) != getattr(expected, column) for column in columns):
        first, last = seqs_of(blocks[0])[0], seqs_of(blocks[-1])[-1]
        raise AlteredError(
            f"The search index for audit records {first} to {last} of the workspace {workspace.name} "
            "was changed."
        )
