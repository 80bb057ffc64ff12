"""Who may open a request: whoever sees its run, and whoever has or had one of its cards."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.reviewer import Reviewer, cards_of
from flowstudio.runs.linked import linked_runs
from flowstudio.runs.lookup import visible_runs
from flowstudio.runs.models import Run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


class FoundRequest(NamedTuple):
    runs: list[Run]  # oldest first
    sees_values: bool  # what was sent, and the result. Otherwise they see only their own cards' facts

    @property
    def newest(self) -> Run:
        return self.runs[-1]


def find_request(person: User, run_id: UUID) -> FoundRequest:
    """`run_id` is that of any of its runs."""
    run = Run.objects.filter(workspace_id=person.workspace_id, id=run_id).first()
    if found := run and as_seen_by(person, linked_runs(run)):
        return found
    raise Problem(404, "There is no such request, or you have no part in it.")


def as_seen_by(person: User, runs: list[Run]) -> FoundRequest | None:
    if not person.is_active:
        return None
    if visible_runs(person).filter(id=runs[-1].id).exists():
        return FoundRequest(runs, sees_values=True)
    return FoundRequest(runs, sees_values=False) if _had_a_card(person, runs) else None


def _had_a_card(person: User, runs: list[Run]) -> bool:
    standing = Reviewer(person).standing
    if any(cards_of(*standing, run.id).exists() for run in reversed(runs)):
        return True
    # They may have handed it on, or have lost the role in which they answered it.
    took_part = Q(released=person) | Q(answers__person=person)
    return Checkpoint.objects.filter(took_part, run__in=runs).exists()
