"""All that a plug-in may import. These names are kept from one release to the next, and no others are."""

from collections.abc import Awaitable, Callable

from flowstudio.connections import kinds
from flowstudio.connections.kinds import Form, OpenConnection, Secret
from flowstudio.language.failures import StepError
from flowstudio.tools.declaration import ToolCall, ToolData, connection_field, outside_tool
from flowstudio.tools.pure import Exact
from flowstudio.tools.run_files import FileContent, FileId

__all__ = [
    "Exact",
    "FileContent",
    "FileId",
    "Form",
    "OpenConnection",
    "Secret",
    "StepError",
    "ToolCall",
    "ToolData",
    "connection_field",
    "connection_kind",
    "outside_tool",
]


def connection_kind(
    *,
    name: str,
    title: str,
    description: str,
    settings: type[Form],
    secrets: type[Form],
    test: Callable[[OpenConnection], Awaitable[str]],
) -> None:
    """Offers admins a kind of connection. `test` says in a sentence what worked, or raises StepError."""
    # No built-in kind has a dot, so none can be replaced, nor clash with a plug-in after an upgrade.
    if "." not in name or name in kinds.KINDS:
        raise ValueError(f"A kind of connection needs a free name with a dot, such as acme.crm: {name!r}")
    kinds.register(
        kinds.Kind(
            name=name, title=title, description=description, settings=settings, secrets=secrets, test=test
        )
    )
