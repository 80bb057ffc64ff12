from datetime import datetime

from flowstudio.audit.rows import Row
from flowstudio.audit.wording import summary_of
from flowstudio.language import codec
from flowstudio.language.moments import from_ms
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import Reply


class AuditEntry(Reply):
    seq: int
    at: datetime
    actor: str | None
    action: str
    target: str
    flow_id: str | None
    run_id: str | None
    details: JsonObject
    erased: bool  # its details were
    summary: str  # what the actor did, in words that a later release may change


def entry_of(row: Row, flow_name: str | None) -> AuditEntry:
    details = codec.loads(row.details)
    summary = summary_of(row.action, row.target, details, flow_name=flow_name, erased=row.erased)
    return AuditEntry(**row._asdict() | {"at": from_ms(row.at), "details": details}, summary=summary)
