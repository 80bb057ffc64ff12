"""Publishes a push for each commit that changes a run, a card or someone's access."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from flowstudio.checkpoints.wait_handler import card_changed
from flowstudio.live.hub import current_hub
from flowstudio.live.pushes import card_push, person_group, run_push
from flowstudio.runs.models import Run
from flowstudio.runs.runner import run_committed
from flowstudio.workspaces.signals import access_lost


@contextmanager
def publishing() -> Iterator[None]:
    hub = current_hub()

    def on_run(run: Run, **_: object) -> None:
        if run.revision > 1:  # nobody can be listening to a run before it exists
            hub.publish(run_push(run.id, run.seq, run.status))

    def on_card(workspace_id: int, card_id: UUID, **_: object) -> None:
        hub.publish(card_push(workspace_id, card_id))

    def on_lost_access(person_id: int, **_: object) -> None:
        hub.publish({"type": "access.lost", "group": person_group(person_id)})

    access_lost.connect(on_lost_access)
    run_committed.connect(on_run)
    card_changed.connect(on_card)
    try:
        yield
    finally:
        access_lost.disconnect(on_lost_access)
        run_committed.disconnect(on_run)
        card_changed.disconnect(on_card)
