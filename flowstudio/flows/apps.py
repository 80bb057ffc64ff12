from django.apps import AppConfig


class FlowsConfig(AppConfig):
    name = "flowstudio.flows"

    def ready(self) -> None:
        from flowstudio.audit.verification import verifiers
        from flowstudio.connections.rule_book import break_finders
        from flowstudio.flows.examples import add_examples
        from flowstudio.flows.held_flows import describe_breaks
        from flowstudio.flows.verification import verify_versions
        from flowstudio.workspaces.enrolment import on_new_workspace

        verifiers["flow versions"] = verify_versions
        break_finders.append(describe_breaks)
        on_new_workspace.append(add_examples)
