"""Rebuilds, from the database, the pushes that may have been lost on their way from another process."""

from uuid import UUID

from django.db.models import Q

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.database.chunks import chunked
from flowstudio.live.pushes import INBOX, RUN, Push, card_push, run_push
from flowstudio.runs import clock
from flowstudio.runs.models import Run

RECHECK_SECONDS = 2
_SLACK_MS = 30_000  # a card's time is taken before its commit, on another machine's clock
_IDS_A_QUERY = 5_000


class Missed:
    """Some of its pushes are repeats, which listeners ignore."""

    def __init__(self) -> None:
        self._looked_at = clock.now()
        self._reported: set[tuple[int, UUID, str]] = set()

    def pushes(self, groups: list[str]) -> list[Push]:
        runs = [group.removeprefix(RUN) for group in groups if group.startswith(RUN)]
        workspaces = [int(group.removeprefix(INBOX)) for group in groups if group.startswith(INBOX)]
        pushes = []
        for chunk in chunked(runs, _IDS_A_QUERY):
            rows = Run.objects.filter(id__in=chunk)
            pushes += [run_push(*row) for row in rows.values_list("id", "seq", "status")]
        return pushes + self._of_cards(workspaces)

    def _of_cards(self, workspaces: list[int]) -> list[Push]:
        now, since = clock.now(), self._looked_at - _SLACK_MS
        recent = Q(created_at__gt=since) | Q(closed_at__gt=since)
        cards = Checkpoint.objects.filter(recent, workspace_id__in=workspaces)
        found = set(cards.values_list("workspace_id", "id", "status"))
        new = found - self._reported
        self._reported, self._looked_at = found, now
        return [card_push(workspace_id, card_id) | {"unsure": True} for workspace_id, card_id, _ in new]
