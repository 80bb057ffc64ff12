from django.apps import AppConfig

from flowstudio.connections.kinds import register
from flowstudio.tools import registry
from flowstudio.tools.imported.kinds import IMPORTING_KINDS


class ToolsConfig(AppConfig):
    name = "flowstudio.tools"

    def ready(self) -> None:
        registry.signatures()  # a family registers its kinds of connection as it is imported
        for kind in IMPORTING_KINDS:
            register(kind)
