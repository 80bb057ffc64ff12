from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "flowstudio.mail"

    def ready(self) -> None:
        from flowstudio.audit.erasure import erasers
        from flowstudio.mail.outbox import cancel_mail_about_run

        erasers.append(cancel_mail_about_run)
