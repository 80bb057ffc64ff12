from django.apps import AppConfig

from flowstudio.tools import registry


class ToolsConfig(AppConfig):
    name = "flowstudio.tools"

    def ready(self) -> None:
        registry.signatures()  # a family registers its kinds of connection as it is imported
