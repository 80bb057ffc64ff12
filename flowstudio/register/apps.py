from django.apps import AppConfig


class RegisterConfig(AppConfig):
    name = "flowstudio.register"

    def ready(self) -> None:
        from flowstudio.audit.erasure import erasers
        from flowstudio.files.access import grants
        from flowstudio.register.indexing import forget_run, index_registers
        from flowstudio.register.lookup import may_open_as_a_viewer
        from flowstudio.register.verification import verify_entry
        from flowstudio.runs.verification import run_checks
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        erasers.append(forget_run)
        grants.append(may_open_as_a_viewer)
        run_checks.append(verify_entry)
        register_periodic_task(index_registers, every_seconds=3)
