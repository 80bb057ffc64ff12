from django.apps import AppConfig


class OversightConfig(AppConfig):
    name = "flowstudio.oversight"

    def ready(self) -> None:
        from flowstudio.audit.blocks import sum_up_new_records
        from flowstudio.oversight.day_totals import settle_days
        from flowstudio.oversight.retention import apply_retention
        from flowstudio.runs.chores import register_chore

        register_chore(apply_retention, every_seconds=60)
        register_chore(sum_up_new_records, every_seconds=10)
        register_chore(settle_days, every_seconds=60)
