from django.apps import AppConfig


class CheckpointsConfig(AppConfig):
    name = "flowstudio.checkpoints"

    def ready(self) -> None:
        from flowstudio.checkpoints.audience import may_open_on_a_card
        from flowstudio.checkpoints.keeper import CardKeeper
        from flowstudio.files.access import register_grant
        from flowstudio.runs.handlers import keepers

        keepers["checkpoint"] = CardKeeper()
        register_grant(may_open_on_a_card)
