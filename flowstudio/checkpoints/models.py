import uuid
from functools import cached_property

from django.db import models

from flowstudio.engine.effects import Card
from flowstudio.engine.execution import load_effect
from flowstudio.web.columns import JsonTextField


class Checkpoint(models.Model):
    """One visit of a checkpoint step. Each visit has a card of its own, so an answer never serves twice."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    run = models.ForeignKey("runs.Run", models.PROTECT, db_index=False, related_name="checkpoints")
    effect = models.CharField(max_length=100)
    status = models.CharField(max_length=16, default="open")
    created_at = models.BigIntegerField()
    number = models.BigIntegerField()  # orders the cards that one run opens at the same moment
    due_at = models.BigIntegerField(null=True)
    closed_at = models.BigIntegerField(null=True)
    for_everyone = models.BooleanField()
    people = models.ManyToManyField("workspaces.User", related_name="+")
    groups = models.ManyToManyField("workspaces.Group", related_name="+")
    excluded = models.ManyToManyField("workspaces.User", related_name="+")
    files = models.ManyToManyField("files.File", related_name="+")  # those that the card shows
    label = JsonTextField()
    text = models.TextField()  # the Card effect, as JSON: all that its reviewers were shown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "effect"], name="unique_checkpoint_effect")]
        indexes = [models.Index(fields=["workspace", "status", "created_at"], name="cards_by_status")]

    @cached_property
    def card(self) -> Card:
        card = load_effect(self.text)
        assert isinstance(card, Card)
        return card


class Answer(models.Model):
    """Append-only."""

    checkpoint = models.ForeignKey(Checkpoint, models.PROTECT, db_index=False, related_name="answers")
    person = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    value = JsonTextField()
    comment = JsonTextField(null=True)
    at = models.BigIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["checkpoint", "person"], name="one_answer_a_person")]
