from django.apps import AppConfig


class FlowsConfig(AppConfig):
    name = "flowstudio.flows"

    def ready(self) -> None:
        from flowstudio.audit.verification import register_verifier
        from flowstudio.flows.verification import verify_versions

        register_verifier("flow versions", verify_versions)
