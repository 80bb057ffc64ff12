from django.apps import AppConfig


class OversightConfig(AppConfig):
    name = "flowstudio.oversight"

    def ready(self) -> None:
        from flowstudio.audit.blocks import index_new_records
        from flowstudio.oversight.day_totals import settle_days
        from flowstudio.oversight.retention import apply_retention
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        register_periodic_task(apply_retention, every_seconds=60)
        register_periodic_task(index_new_records, every_seconds=10)
        register_periodic_task(settle_days, every_seconds=60)
