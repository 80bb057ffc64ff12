"""Agents and teams themselves are rows of `flows.Flow`, and their conversations are parts of a run."""

from django.db import models

from flowstudio.database import writes
from flowstudio.engine.core.events import AgentSpent
from flowstudio.runs.models import Run, millionths


class AgentSpend(models.Model):
    """One model call, for sums. It holds nothing of what was said, so it outlives erasure."""

    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    agent = models.CharField(max_length=200)
    at = models.BigIntegerField()
    cost_millionths = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["workspace", "at", "agent", "cost_millionths"], name="agent_spend")]


def record_spend(run: Run, event: AgentSpent, at: int) -> None:
    cost = millionths(event["cost"])
    where = {"workspace_id": run.workspace_id, "run_id": run.id}
    writes.insert(AgentSpend(**where, agent=event["agentId"], at=at, cost_millionths=cost))
