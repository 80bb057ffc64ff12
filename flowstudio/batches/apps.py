from django.apps import AppConfig


class BatchesConfig(AppConfig):
    name = "flowstudio.batches"

    def ready(self) -> None:
        from flowstudio.batches.actions import start_waiting_rows
        from flowstudio.runs.chores import register_chore

        register_chore(start_waiting_rows, every_seconds=1)
