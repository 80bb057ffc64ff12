from django.apps import AppConfig


class CheckpointsConfig(AppConfig):
    name = "flowstudio.checkpoints"

    def ready(self) -> None:
        from flowstudio.audit.erasure import erasers
        from flowstudio.checkpoints.erasure import erase_cards
        from flowstudio.checkpoints.guest_links import end_undelivered_links
        from flowstudio.checkpoints.mailing import send_card_emails
        from flowstudio.checkpoints.past_approvals import catch_up
        from flowstudio.checkpoints.reassigning import notify_new_manager
        from flowstudio.checkpoints.reviewer import may_open_on_a_card
        from flowstudio.checkpoints.staffing import staffing_warnings
        from flowstudio.checkpoints.verification import check_cards
        from flowstudio.checkpoints.wait_handler import CardWaitHandler, announce_open_cards
        from flowstudio.files.access import grants
        from flowstudio.flows.catalog import workspace_checks
        from flowstudio.mail import outbox
        from flowstudio.runs.handlers import on_event, on_rules_changed, wait_handlers
        from flowstudio.runs.verification import run_checks
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task
        from flowstudio.workspaces.signals import manager_changed

        wait_handlers["checkpoint"] = CardWaitHandler()
        on_event["agent-queued"] = announce_open_cards
        workspace_checks.append(staffing_warnings)
        manager_changed.connect(notify_new_manager)
        on_rules_changed.append(catch_up)
        erasers.append(erase_cards)
        run_checks.append(check_cards)
        grants.append(may_open_on_a_card)
        if outbox.is_set_up():
            register_periodic_task(send_card_emails, every_seconds=2)
            register_periodic_task(end_undelivered_links, every_seconds=60)
