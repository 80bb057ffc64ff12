from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "flowstudio.mail"

    def ready(self) -> None:
        from flowstudio.audit.erasure import register_eraser
        from flowstudio.mail.outbox import cancel_mail_about_run

        register_eraser(cancel_mail_about_run)
