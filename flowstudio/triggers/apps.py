from django.apps import AppConfig


class TriggersConfig(AppConfig):
    name = "flowstudio.triggers"

    def ready(self) -> None:
        from flowstudio.audit.erasure import remains_finders
        from flowstudio.connections.vault import resealers
        from flowstudio.flows.breakage import other_breaks
        from flowstudio.flows.catalog import workspace_checks
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task
        from flowstudio.triggers.addresses import reseal
        from flowstudio.triggers.erasure import inputs_left
        from flowstudio.triggers.form_people import public_link_warnings
        from flowstudio.triggers.obstacles import stopped_schedules, stopped_webhooks
        from flowstudio.triggers.schedules import fire_due_schedules, replan_after_clock_correction

        register_periodic_task(fire_due_schedules, every_seconds=1)
        register_periodic_task(replan_after_clock_correction, every_seconds=5)
        workspace_checks.append(public_link_warnings)
        resealers.append(reseal)
        remains_finders.append(inputs_left)
        other_breaks.extend([stopped_schedules, stopped_webhooks])
