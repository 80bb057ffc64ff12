from django.apps import AppConfig


class FlowsConfig(AppConfig):
    name = "flowstudio.flows"

    def ready(self) -> None:
        from flowstudio.audit.verification import verifiers
        from flowstudio.flows.examples import add_examples
        from flowstudio.flows.verification import verify_versions
        from flowstudio.workspaces.enrolment import on_new_workspace

        verifiers["flow versions"] = verify_versions
        on_new_workspace.append(add_examples)
