from django.apps import AppConfig


class CheckpointsConfig(AppConfig):
    name = "flowstudio.checkpoints"

    def ready(self) -> None:
        from flowstudio.audit.erasure import register_eraser
        from flowstudio.checkpoints.audience import may_open_on_a_card
        from flowstudio.checkpoints.erasure import erase_cards
        from flowstudio.checkpoints.mailing import mail_summonses
        from flowstudio.checkpoints.verification import check_cards
        from flowstudio.checkpoints.wait_handler import CardWaitHandler
        from flowstudio.files.access import register_grant
        from flowstudio.mail import outbox
        from flowstudio.runs.handlers import wait_handlers
        from flowstudio.runs.verification import register_run_check
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        wait_handlers["checkpoint"] = CardWaitHandler()
        register_eraser(erase_cards)
        register_run_check(check_cards)
        register_grant(may_open_on_a_card)
        if outbox.is_set_up():
            register_periodic_task(mail_summonses, every_seconds=2)
