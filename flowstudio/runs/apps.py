from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "flowstudio.runs"

    def ready(self) -> None:
        from flowstudio.audit.verification import verifiers
        from flowstudio.files.access import grants
        from flowstudio.runs.entry import may_open_as_part_of_a_run
        from flowstudio.runs.handlers import performers
        from flowstudio.runs.tool_files import ToolFiles, may_open_as_their_result
        from flowstudio.runs.verification import verify_runs
        from flowstudio.runs.worker.leases import shorten_leases_after_clock_correction
        from flowstudio.runs.worker.performing import use_tool
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task
        from flowstudio.tools import run_files

        performers["tool"] = use_tool
        grants.append(may_open_as_part_of_a_run)
        grants.append(may_open_as_their_result)
        run_files.register(ToolFiles())
        register_periodic_task(shorten_leases_after_clock_correction, every_seconds=20)
        verifiers["runs"] = verify_runs
