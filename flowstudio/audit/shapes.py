from datetime import datetime

from flowstudio.audit.blocks import Row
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


def entry_of(row: Row) -> AuditEntry:
    return AuditEntry(**row._asdict() | {"at": from_ms(row.at), "details": codec.loads(row.details)})
