from django.apps import AppConfig


class AgentsConfig(AppConfig):
    name = "flowstudio.agents"

    def ready(self) -> None:
        from flowstudio.agents import attachments, ceilings, performing, preloading
        from flowstudio.agents.models import record_spend
        from flowstudio.agents.needs import needs_of_agent
        from flowstudio.agents.providers import asking
        from flowstudio.flows.catalog import other_checks
        from flowstudio.flows.needs import other_needs
        from flowstudio.runs import handlers
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task

        handlers.performers.update(
            model=performing.take_turn, when=performing.answer_question, files=attachments.sort_files
        )
        handlers.on_event["agent-spent"] = record_spend
        handlers.on_shutdown.append(asking.close)
        other_checks.append(ceilings.unpriced_model_faults)
        other_needs.append(needs_of_agent)
        register_periodic_task(preloading.preload_if_needed, every_seconds=5)
