"""Checks stored history against its hashes. Apps with history of their own register a verifier."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from flowstudio.audit import chain
from flowstudio.audit.models import AuditHead, AuditRecord
from flowstudio.workspaces.models import Workspace


class AlteredError(Exception):
    """Its message names the first bad record."""


_verifiers: dict[str, Callable[[], int]] = {}


def register_verifier(what: str, verifier: Callable[[], int]) -> None:
    """`verifier` returns how many of `what` it checked, or raises AlteredError. It only reads."""
    _verifiers[what] = verifier


def verify() -> dict[str, int]:
    with _snapshot():
        counts = {"audit records": sum(map(_verify_workspace, Workspace.objects.order_by("id")))}
        return counts | {what: verifier() for what, verifier in _verifiers.items()}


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


def _verify_workspace(workspace: Workspace) -> int:
    def altered(seq: int, how: str) -> AlteredError:
        return AlteredError(f"Audit record {seq} of the workspace {workspace.name} {how}.")

    seq, seal = 0, chain.START
    for seq, entry in enumerate(
        AuditRecord.objects.filter(workspace=workspace).order_by("seq").iterator(), 1
    ):
        if entry.seq != seq:
            raise altered(seq, "is missing")
        if entry.digest != chain.digest(entry.salt, entry.details):
            raise altered(seq, "has had its details changed")
        if entry.hash != entry.hash_after(seal):
            raise altered(seq, "does not match its hash: it was changed, or audit.key is not the original")
        seal = chain.seal(entry.hash)
    # A workspace is made together with its first person, so it always has a record.
    if not AuditHead.objects.filter(workspace=workspace, seq=seq, seal=seal).exists():
        raise altered(seq + 1, "is missing: the newest records were removed")
    return seq
