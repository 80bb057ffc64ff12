"""MCP servers that run as a program on this machine. Only the operator says which there are."""

import os
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from flowstudio.connections.kinds import Form, Secret
from flowstudio.tools.imported.declaring import only_these

SETTING = "FLOWSTUDIO_MCP_SERVERS"


class _Registered(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    command: list[str] = Field(min_length=1)
    # Only these, since a variable such as NODE_OPTIONS would let an admin run any code.
    variables: list[str] = []


def _registered() -> dict[str, _Registered]:
    try:
        return TypeAdapter(dict[str, _Registered]).validate_json(os.environ.get(SETTING) or "{}")
    except ValidationError:
        example = '{"name": {"command": ["program", "argument"]}}'
        raise ValueError(f"The setting {SETTING} must look like {example}.") from None


def _offer_names(schema: dict[str, Any]) -> None:
    try:
        schema["enum"] = list(_registered())
    except ValueError as error:
        schema |= {"enum": [], "description": str(error)}


class LocalSettings(Form):
    server: str = Field(
        title="Server",
        description=f"Whoever runs Flowstudio lists them in {SETTING}.",
        json_schema_extra=_offer_names,
    )
    only: list[Secret] = only_these("The names of the tools to take. Leave it empty to take all.")


class LocalSecrets(Form):
    variables: dict[str, Secret] = Field(
        default_factory=dict, title="Secret variables", description="Given to the program as it starts."
    )


def command_of(settings: LocalSettings, secrets: LocalSecrets) -> list[str]:
    """Raises ValueError for anything that the operator did not allow."""
    server = _registered().get(settings.server)
    if server is None:
        raise ValueError(f"Whoever runs Flowstudio has not listed “{settings.server[:100]}” in {SETTING}.")
    for name in secrets.variables:
        if name not in server.variables:
            raise ValueError(f"{SETTING} does not allow the variable “{name}” for this server.")
    return server.command
