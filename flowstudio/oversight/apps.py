from django.apps import AppConfig


class OversightConfig(AppConfig):
    name = "flowstudio.oversight"

    def ready(self) -> None:
        from flowstudio.audit.erasure import register_eraser
        from flowstudio.mail.outbox import drop_about_run

        register_eraser(drop_about_run)
