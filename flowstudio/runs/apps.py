from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "flowstudio.runs"

    def ready(self) -> None:
        from flowstudio.audit.verification import register_verifier
        from flowstudio.files.access import register_grant
        from flowstudio.runs.entry import may_open_as_part_of_a_run
        from flowstudio.runs.handlers import performers
        from flowstudio.runs.performing import use_tool
        from flowstudio.runs.verification import verify_runs

        performers["tool"] = use_tool
        register_grant(may_open_as_part_of_a_run)
        register_verifier("runs", verify_runs)
