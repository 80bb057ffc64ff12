"""What a process checks before it writes to an installation that others may share."""

from django.conf import settings
from django.db import connection

from flowstudio.project.cli import CommandError


def name_as_server() -> None:
    """Before the first connection. Only a server's transaction is ended when it falls silent."""
    from flowstudio.runs.leases import SERVER_NAME

    if connection.vendor == "postgresql":
        connection.settings_dict["OPTIONS"]["application_name"] = SERVER_NAME


def require_same_keys() -> None:
    from flowstudio.installation.keys import differing_keys

    if differing := differing_keys():
        raise CommandError(
            f"This database was made with other keys than these in {settings.DATA_DIR}: "
            f"{', '.join(differing)}. Every process needs the same key files: set FLOWSTUDIO_DATA_DIR to the "
            "folder that has them, or copy them here. If one is lost for good, see `flowstudio keys --help`."
        )
