"""`sql.query`, on PostgreSQL or SQLite. Values reach the database only as bound parameters."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from flowstudio.connections.kinds import Form, Kind, OpenConnection, Secret, register
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import Departure, ToolCall, ToolData, connection_field, outside_tool

_KINDS = ("postgresql", "sqlite")
_TEST_MS = 15_000
_Word = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255, pattern=r"^[^\x00-\x1f]*$")
]


class _DatabaseSettings(Form):
    allow_changes: bool = Field(
        False, title="Flows may change data", description="Otherwise they can only read."
    )


class PostgresSettings(_DatabaseSettings):
    host: _Word = Field(title="Host", description="Such as db.example.com.")
    port: int = Field(5432, ge=1, le=65_535, title="Port", description="Usually 5432.")
    database: _Word = Field(title="Database", description="Its name.")
    user: _Word = Field(title="User", description="Best one who may do no more than the flows need.")
    encryption: Literal["verify-remote", "verify-full", "require", "prefer"] = Field(
        "verify-remote",
        title="Encryption",
        description="How the connection is protected.",
        json_schema_extra={
            "labels": {
                "verify-remote": "With a checked certificate, unless it is on this computer",
                "verify-full": "Always, with a checked certificate",
                "require": "Always, with any certificate (unsafe)",
                "prefer": "If offered (unsafe)",
            }
        },
    )


class PostgresSecrets(Form):
    password: Secret = Field("", title="Password", description="The user's password.")


class SqliteSettings(_DatabaseSettings):
    file: _Word = Field(title="File", description="Its name in the folder that FLOWSTUDIO_SQLITE_DIR names.")


class NoSecrets(Form):
    pass


class Statement(ToolData):
    connection: str = connection_field(*_KINDS, description="The database.")
    query: str = Field(
        min_length=1,
        title="Query",
        description="One SQL statement. Write :name where a value goes, and add that name under “Values”.",
        json_schema_extra={"format": "multiline", "writtenOut": True},
    )
    parameters: JsonObject = Field({}, title="Values", description="One for each :name in the query.")
    changes_data: bool = Field(False, title="It changes data", description="Then it is never sent twice.")


class Answer(ToolData):
    rows: list[JsonObject] = Field(title="Rows", description="One group of values a row.")
    count: int = Field(title="Count", description="How many rows were found or changed.")


async def _execute(
    database: OpenConnection,
    query: str,
    values: JsonObject,
    changes: bool,
    timeout_ms: int,
    departure: Departure,
) -> Answer:
    from flowstudio.tools.databases import postgresql, sqlite, statements

    if changes and not database.settings.allow_changes:
        raise StepError(
            "step-failed", f"The connection “{database.name}” may only read. An admin can allow more."
        )
    engine = postgresql.execute if database.kind == "postgresql" else sqlite.execute
    rows, count = await engine(database, statements.prepare(query, values, changes, timeout_ms), departure)
    return Answer.model_construct(rows=rows, count=count)


async def _query(given: Statement, call: ToolCall) -> Answer:
    database = await call.open(given.connection, *_KINDS)
    return await _execute(
        database, given.query, given.parameters, given.changes_data, call.timeout_ms, call.departure
    )


async def _check_connection(database: OpenConnection) -> str:
    await _execute(database, "SELECT 1", {}, False, _TEST_MS, Departure())
    return "The database answered."


def _only_reads(given: Json) -> bool:
    return type(given) is dict and not given.get("changesData")


TOOLS = [
    outside_tool(
        name="sql.query",
        title="Query a database",
        description="Reads from a PostgreSQL or SQLite database, or changes it where an admin allows that.",
        takes=Statement,
        gives=Answer,
        work=_query,
        repeatable=_only_reads,
        reports_departure=True,
    )
]

_FOR = "For the step “Query a database”."
register(
    Kind(
        name="postgresql",
        title="PostgreSQL database",
        description=_FOR,
        settings=PostgresSettings,
        secrets=PostgresSecrets,
        test=_check_connection,
        harmless=("allowChanges",),
    )
)
register(
    Kind(
        name="sqlite",
        title="SQLite database",
        description=_FOR,
        settings=SqliteSettings,
        secrets=NoSecrets,
        test=_check_connection,
    )
)
