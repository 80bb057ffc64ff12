"""Decrypts a connection for one call, after checking that the flow or agent may use it."""

from collections.abc import Collection

from django.db.models import QuerySet
from pydantic import ValidationError

from flowstudio.connections import vault
from flowstudio.connections.kinds import KINDS, OpenConnection
from flowstudio.connections.models import Connection
from flowstudio.connections.scrubbing import Scrubber
from flowstudio.database.prepared import prepared
from flowstudio.database.threads import retry_on_outage
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject


async def open_connection(
    workspace_id: int,
    name: str,
    *,
    kinds: Collection[str],
    flow_id: str | None = None,
    agent_id: str | None = None,
    is_checked: bool = True,
) -> OpenConnection:
    """`flow_id` is the flow that holds the step. Raises StepError.

    `is_checked`: the call names this connection, so it has been held to its rules.
    """

    def read() -> OpenConnection:
        row = find(workspace_id, name)
        if row is None:
            raise StepError("unavailable", absence(name))
        if reason := refusal(row, kinds=kinds, flow_id=flow_id, agent_id=agent_id):
            raise StepError("unavailable", reason)
        if row.rules and not is_checked:
            cause = (
                f"The connection “{name}” has approval rules, and this tool does not name it in a setting."
            )
            raise StepError("unapproved", f"The call was not sent. {cause}")
        return open_row(row)

    return await retry_on_outage(read)


def find(workspace_id: int, name: str) -> Connection | None:
    if "\0" in name:
        return None
    return next(iter(_named(workspace_id, name)), None)


@prepared
def _named(workspace_id: int, name: str) -> QuerySet[Connection]:
    return Connection.objects.filter(workspace_id=workspace_id, name=name)


def absence(name: str) -> str:
    return f"There is no connection “{name[:100]}”. An admin can add it on the Connections page."


def refusal(
    row: Connection, *, kinds: Collection[str], flow_id: str | None = None, agent_id: str | None = None
) -> str | None:
    """Why it may not be used so, if it may not. Each of the two limits holds by itself."""
    if row.kind not in kinds:
        title = KINDS[row.kind].title if row.kind in KINDS else row.kind
        return f"The connection “{row.name}” is of the kind “{title}”, which cannot be used here."
    if row.flows is not None and flow_id not in row.flows:
        return _limited(row, "flow", flow_id)
    if row.agents is not None and agent_id not in row.agents and (agent_id or not flow_id):
        return _limited(row, "agent", agent_id)
    return None


def _limited(row: Connection, noun: str, user: str | None) -> str:
    if user is None:
        return f"Only certain {noun}s may use the connection “{row.name}”."
    return (
        f"The {noun} “{user}” may not use the connection “{row.name}”. "
        "An admin can allow it on the Connections page."
    )


def open_row(row: Connection) -> OpenConnection:
    try:
        try:
            secrets, grant = vault.unseal(row.sealed_secrets), vault.unseal(row.sealed_grant)
        except vault.WrongKeyError:
            row.refresh_from_db()  # the key may have been rotated since it was read
            secrets, grant = vault.unseal(row.sealed_secrets), vault.unseal(row.sealed_grant)
        return opened_with(row, secrets, grant)
    except vault.WrongKeyError:
        cause = "its secrets were stored with another key"
    except (ValidationError, KeyError):
        cause = "its settings no longer fit this installation"
    raise StepError(
        "unavailable", f"The connection “{row.name}” cannot be used: {cause}. An admin must enter them again."
    )


def opened_with(
    row: Connection, secrets: JsonObject, grant: JsonObject, *, stored: bool = True
) -> OpenConnection:
    kind = KINDS[row.kind]
    return OpenConnection(
        id=row.id,
        revision=row.revision,
        workspace_id=row.workspace_id,
        name=row.name,
        kind=row.kind,
        settings=kind.settings.model_validate(row.settings),
        secrets=kind.secrets.model_validate(secrets),
        scrub=Scrubber([secrets, grant]),
        grant=grant,
        stored=stored,
    )
