from django.apps import AppConfig


class MonitoringConfig(AppConfig):
    name = "flowstudio.monitoring"

    def ready(self) -> None:
        from flowstudio.monitoring import tallies
        from flowstudio.runs import handlers

        handlers.on_call_ended.append(tallies.count_call)
        handlers.on_run_ended.append(tallies.count_ending)
