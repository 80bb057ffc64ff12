from django.apps import AppConfig


class MonitoringConfig(AppConfig):
    name = "flowstudio.monitoring"

    def ready(self) -> None:
        from flowstudio.monitoring import tallies
        from flowstudio.runs import handlers
        from flowstudio.runs.chores import register_chore

        handlers.on_call_ended.append(tallies.count_call)
        handlers.on_run_ended.append(tallies.count_ending)
        handlers.on_shutdown.append(tallies.store_the_last_counts)
        register_chore(tallies.store_counts, every_seconds=5)
