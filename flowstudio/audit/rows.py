"""Records as a search and an export read them, and the words by which each is found."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import connection

from flowstudio.audit.wording import summary_of
from flowstudio.language import codec
from flowstudio.text.search import texts_in, words_of

_NOT_WORDS = ("hash", "seq", "sha256", "checkpointId")  # their digits would match any search for a number


class Row(NamedTuple):
    """A record without its hashes, read in plain SQL: a model would take five times as long."""

    seq: int
    at: int
    actor: str | None
    action: str
    target: str
    flow_id: str | None
    run_id: str | None
    details: str
    erased: bool

    def flow_name_in(self, names: Mapping[str, str]) -> str | None:
        return self.flow_id and names.get(self.flow_id, self.flow_id)

    def words(self) -> list[str]:
        """The words of its summary and its details. A tag stands for the flow's name, which may change."""
        details = codec.loads(self.details)
        flow_name = "" if self.flow_id else None
        summary = summary_of(self.action, self.target, details, flow_name=flow_name, erased=self.erased)
        for key in _NOT_WORDS:
            details.pop(key, None)
        target = "" if self.target == self.run_id else self.target
        texts = [
            self.actor or "Flowstudio",
            summary,
            self.action,
            target,
            self.flow_id or "",
            *texts_in(details),
        ]
        return words_of("\n".join(texts)) + ([tag_of(self.flow_id)] if self.flow_id else [])


def tag_of(flow_id: str) -> str:
    """No word has quotes, so no text can pass for a tag."""
    return f'"{flow_id}"'


def read_rows(
    workspace_id: int, seqs: Sequence[int], conditions: dict[str, str | int], actions: Sequence[str] = ()
) -> list[Row]:
    """Oldest first. The keys of `conditions` are SQL, such as "actor =", and never come from outside."""
    if isinstance(seqs, range):
        which, seqs = "BETWEEN %s AND %s", (seqs.start, seqs.stop - 1)
    else:
        which = f"IN ({', '.join(['%s'] * len(seqs))})"
    wanted = "".join(f" AND {condition} %s" for condition in conditions)
    if actions:
        wanted += f" AND action IN ({', '.join(['%s'] * len(actions))})"
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT seq, at, actor, action, target, flow_id, run_id, details, salt = '' "
            f"FROM audit_auditrecord WHERE workspace_id = %s AND seq {which}{wanted} ORDER BY seq",
            [workspace_id, *seqs, *conditions.values(), *actions],
        )
        return list(map(Row._make, cursor.fetchall()))
