from django.apps import AppConfig


class RequestsConfig(AppConfig):
    name = "flowstudio.requests"

    def ready(self) -> None:
        from flowstudio.mail import outbox
        from flowstudio.requests.notifying import announce_comment, send_comment_emails
        from flowstudio.runs.handlers import on_event
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        on_event["run-commented"] = announce_comment
        if outbox.is_set_up():
            register_periodic_task(send_comment_emails, every_seconds=2)
