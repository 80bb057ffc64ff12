from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "flowstudio.notices"

    def ready(self) -> None:
        from flowstudio.mail import outbox, sending
        from flowstudio.notices.actions import note_ending
        from flowstudio.notices.mailing import mail_notices
        from flowstudio.runs.handlers import on_run_ended
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        on_run_ended.append(note_ending)
        if outbox.is_set_up():
            register_periodic_task(mail_notices, every_seconds=2)
            register_periodic_task(sending.send_due, every_seconds=1)  # mail/ lies below the chores
