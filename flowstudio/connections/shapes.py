"""What the API takes and shows. No reply has a place for a secret."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from flowstudio.connections import rule_book, validation
from flowstudio.connections.kinds import KINDS, MAX_CONNECTION_NAME_LENGTH, Kind
from flowstudio.connections.models import Connection
from flowstudio.connections.scrubbing import MIN_SECRET_LENGTH, has_short_secret
from flowstudio.language.definition import Id
from flowstudio.language.form_schema import schema_of
from flowstudio.language.rules import RuleList, Target
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Body, Name, Reply

_Ids = Annotated[list[Id], Field(max_length=1_000)]


def _plain(name: str) -> str:
    if not name.isprintable() or not name.strip(".") or any(mark in name for mark in "/\\{}"):
        raise ValueError("must have letters or digits, and no slash, brace or line break")
    return name


class ConnectionLimits(Body):
    """The ids of the only flows, and of the only agents, that may use it. Null: any."""

    flows: _Ids | None = None
    agents: _Ids | None = None


class ConnectionChange(Body):
    settings: JsonObject | None = None
    secrets: JsonObject | None = None
    limits: ConnectionLimits | None = None
    rules: RuleList | None = Field(None, description="The approvals that its calls need.")
    description: Json = Field(None, description="An OpenAPI description, as text or as JSON.")
    description_file: Name | None = Field(None, description="Or the id of an uploaded one.")


class NewConnection(ConnectionChange):
    name: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CONNECTION_NAME_LENGTH),
        AfterValidator(_plain),
    ]
    kind: Name


class ConnectionSummary(Reply):
    """Only admins are given more than its name and its kind."""

    name: str
    kind: str
    settings: JsonObject | None = None
    filled: list[str] | None = Field(None, description="Which of its secrets have a value.")
    limits: ConnectionLimits | None = None
    rules: list[JsonObject] | None = None
    signed_in: bool | None = None
    tools_read_at: datetime | None = None
    updated_at: datetime | None = None


class SavedConnection(ConnectionSummary):
    warnings: list[str] = Field(description="Of the secrets and the rules that were just given.")
    breaks: list[str] = Field(description="With `rules`: a sentence for each published flow that breaks one.")


class ConnectionKind(Reply):
    name: str
    title: str
    description: str
    settings_schema: JsonObject
    secrets_schema: JsonObject
    harmless: list[str] = Field(description="The settings that can change without the secrets entered again.")
    gives_tools: bool
    takes_description: bool
    takes_rules: bool


class ConnectionTest(Reply):
    ok: bool
    message: str


def summary_of(row: Connection, *, whole: bool = True) -> ConnectionSummary:
    if not whole:
        return ConnectionSummary(name=row.name, kind=row.kind)
    return ConnectionSummary(
        name=row.name,
        kind=row.kind,
        settings=row.settings,
        filled=list(validation.stored_secrets(row)),
        limits=ConnectionLimits(flows=row.flows, agents=row.agents),
        rules=row.rules,
        signed_in=bool(row.sealed_grant),
        tools_read_at=row.toolset.read_at if row.toolset else None,
        updated_at=row.updated_at,
    )


def saved_as(row: Connection, change: ConnectionChange) -> SavedConnection:
    warning = f"A secret under {MIN_SECRET_LENGTH} characters is not hidden inside a longer text or a number."
    warnings = [warning] if has_short_secret(change.secrets) else []
    breaks = rule_book.broken_flows(row.workspace_id, Target("connection", row.name)) if change.rules else []
    warnings += rule_book.unknown_approvers(row.workspace_id, change.rules or ())
    return SavedConnection(**dict(summary_of(row)), warnings=warnings, breaks=breaks)


def list_kinds() -> list[ConnectionKind]:
    return [_shown(kind) for kind in sorted(KINDS.values(), key=lambda kind: kind.title.casefold())]


def _shown(kind: Kind) -> ConnectionKind:
    return ConnectionKind.of(
        kind,
        settings_schema=schema_of(kind.settings),
        secrets_schema=schema_of(kind.secrets),
        gives_tools=kind.discover is not None,
    )
