from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "flowstudio.notices"

    def ready(self) -> None:
        from flowstudio.mail import outbox, sending
        from flowstudio.notices.actions import notify_run_ended
        from flowstudio.notices.mailing import send_notice_emails
        from flowstudio.runs.handlers import on_run_ended
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        on_run_ended.append(notify_run_ended)
        if outbox.is_set_up():
            register_periodic_task(send_notice_emails, every_seconds=2)
            # mail/ cannot register this itself, because it may not import the worker.
            register_periodic_task(sending.send_due, every_seconds=1)
