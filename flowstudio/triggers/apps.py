from django.apps import AppConfig


class TriggersConfig(AppConfig):
    name = "flowstudio.triggers"

    def ready(self) -> None:
        from flowstudio.audit.erasure import remains_finders
        from flowstudio.connections.vault import resealers
        from flowstudio.flows.breakage import other_breaks
        from flowstudio.flows.catalog import workspace_checks
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task
        from flowstudio.triggers import addresses, erasure, form_people, obstacles, schedules

        register_periodic_task(schedules.fire_due_schedules, every_seconds=1)
        register_periodic_task(schedules.replan_after_clock_correction, every_seconds=5)
        workspace_checks.append(form_people.public_link_warnings)
        resealers.append(addresses.reseal)
        remains_finders.append(erasure.inputs_left)
        other_breaks.extend([obstacles.stopped_schedules, obstacles.stopped_webhooks])
