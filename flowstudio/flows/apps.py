from django.apps import AppConfig


class FlowsConfig(AppConfig):
    name = "flowstudio.flows"

    def ready(self) -> None:
        from flowstudio.audit.verification import register_verifier
        from flowstudio.flows.examples import add_examples
        from flowstudio.flows.verification import verify_versions
        from flowstudio.workspaces.enrolment import on_new_workspace

        register_verifier("flow versions", verify_versions)
        on_new_workspace(add_examples)
