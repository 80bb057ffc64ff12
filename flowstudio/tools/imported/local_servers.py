"""MCP servers that run as a program on this machine. Only the operator says which there are."""

from pydantic import Field

from flowstudio.connections.kinds import Form, Secret
from flowstudio.language.failures import StepError
from flowstudio.tools.imported.declarations import only_field
from flowstudio.tools.programs import ProgramEntry, ProgramSetting


class _Server(ProgramEntry):
    command: list[str] = Field(min_length=1)
    # Only these, since a variable such as NODE_OPTIONS would let an admin run any code.
    variables: list[str] = []


_SERVERS = ProgramSetting("FLOWSTUDIO_MCP_SERVERS", _Server, '{"name": {"command": ["program", "argument"]}}')


class LocalSettings(Form):
    server: str = _SERVERS.field("Server")
    only: list[Secret] = only_field("The names of the tools to take. Leave it empty to take all.")


class LocalSecrets(Form):
    variables: dict[str, Secret] = Field(
        default_factory=dict, title="Secret variables", description="Given to the program as it starts."
    )


def command_of(settings: LocalSettings, secrets: LocalSecrets) -> list[str]:
    """Raises ValueError for anything that the operator did not allow."""
    try:
        server = _SERVERS.find(settings.server)
    except StepError as error:
        raise ValueError(error.message) from None
    for name in secrets.variables:
        if name not in server.variables:
            raise ValueError(f"{_SERVERS.variable} does not allow the variable “{name}” for this server.")
    return server.command
