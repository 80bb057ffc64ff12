from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "flowstudio.notices"

    def ready(self) -> None:
        from flowstudio.notices.actions import note_ending
        from flowstudio.runs.handlers import on_run_ended

        on_run_ended.append(note_ending)
