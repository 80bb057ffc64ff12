from django.apps import AppConfig


class BatchesConfig(AppConfig):
    name = "flowstudio.batches"

    def ready(self) -> None:
        from flowstudio.audit.erasure import erasers, remains_finders
        from flowstudio.batches.actions import start_waiting_rows
        from flowstudio.batches.erasure import erase_spreadsheet, spreadsheets_left
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        register_periodic_task(start_waiting_rows, every_seconds=1)
        erasers.append(erase_spreadsheet)
        remains_finders.append(spreadsheets_left)
