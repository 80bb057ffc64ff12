import uuid

from django.db import models
from django.db.models import Prefetch, QuerySet
from django.utils.functional import cached_property  # a prefetch would call the one from functools

from flowstudio.audit import chain
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Card
from flowstudio.engine.core.execution import load_effect
from flowstudio.files.models import File
from flowstudio.language import codec
from flowstudio.web.columns import JsonTextField


class Checkpoint(models.Model):
    """One visit of a checkpoint step. Each visit has a card of its own, so an answer never serves twice."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    run = models.ForeignKey("runs.Run", models.PROTECT, db_index=False, related_name="checkpoints")
    effect = models.CharField(max_length=100)
    step = models.TextField(default="")
    flow_frame = models.BigIntegerField(default=0)  # the call of a flow that the step is in
    items = models.TextField(default="")  # the frames of the for-each items around it there: "3/17/"
    status = models.CharField(max_length=16, default="open")
    created_at = models.BigIntegerField()
    number = models.BigIntegerField()  # orders the cards that one run opens at the same moment
    due_at = models.BigIntegerField(null=True)
    closed_at = models.BigIntegerField(null=True)
    overdue_at = models.BigIntegerField(null=True)  # the first of its reminder, escalation and deadline
    reminded_at = models.BigIntegerField(null=True)
    escalated_at = models.BigIntegerField(null=True)
    votes_needed = models.IntegerField(default=1)  # by the leading option, to reach the quorum
    for_everyone = models.BooleanField()
    people = models.ManyToManyField("workspaces.User", related_name="+")
    groups = models.ManyToManyField("workspaces.Group", related_name="+")
    excluded = models.ManyToManyField("workspaces.User", related_name="+")
    released = models.ManyToManyField("workspaces.User", related_name="+")  # they handed it to someone else
    files = models.ManyToManyField("files.File", related_name="+")  # those that the card shows
    label = JsonTextField()
    folded_text = models.TextField()  # what a search reads
    text = models.TextField()  # the Card effect, as JSON: all that its reviewers were shown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "effect"], name="unique_checkpoint_effect")]
        indexes = [
            models.Index(fields=["workspace", "status", "created_at"], name="cards_by_status"),
            models.Index(fields=["workspace", "created_at"], name="cards_by_opening"),
            models.Index(fields=["workspace", "closed_at"], name="cards_by_closing"),
            models.Index(fields=["run", "flow_frame", "items"], name="cards_by_place"),
        ]

    @cached_property
    def card(self) -> Card:
        card = load_effect(self.text)
        assert isinstance(card, Card)
        return card

    @cached_property
    def given_answers(self) -> list["Answer"]:
        return _answers_to(self.id)

    @cached_property
    def written_notes(self) -> list["Note"]:
        return _notes_on(self.id)

    @cached_property
    def shown_files(self) -> list[File]:
        return _files_on(self.id)

    def shown_digest(self) -> str:
        """The run's history holds it, so that a change to what was shown can be found."""
        return chain.digest(self.id.hex, codec.dumps([self.label, self.text, self.created_at]))


class Answer(models.Model):
    """Append-only."""

    checkpoint = models.ForeignKey(Checkpoint, models.PROTECT, db_index=False, related_name="answers")
    person = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    on_behalf_of = models.ForeignKey("workspaces.User", models.PROTECT, null=True, related_name="+")
    value = JsonTextField()
    comment = JsonTextField(null=True)
    at = models.BigIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["checkpoint", "person"], name="one_answer_a_person")]

    @property
    def voices(self) -> list[int]:
        """A stand-in's answer uses up the say of both people."""
        return [self.person_id] if self.on_behalf_of_id is None else [self.person_id, self.on_behalf_of_id]


class Note(models.Model):
    """A comment or a reassignment, as the card shows it. The run's history is the record."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, related_name="notes")
    person = models.ForeignKey("workspaces.User", models.PROTECT, db_index=False, related_name="+")
    text = JsonTextField(null=True)
    reassigned_to = JsonTextField(null=True)  # names of people and groups
    at = models.BigIntegerField()

    class Meta:
        ordering = ["id"]


class Absence(models.Model):
    person = models.OneToOneField("workspaces.User", models.CASCADE, primary_key=True, related_name="+")
    stand_in = models.ForeignKey("workspaces.User", models.CASCADE, related_name="+")
    since = models.BigIntegerField()
    until = models.BigIntegerField()


class Summons(models.Model):
    """A card that people are still to be mailed about. One row, however many they are."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, related_name="+")
    is_reminder = models.BooleanField(default=False)
    passed_over = JsonTextField(default=list)  # ids of those who had the card already


def with_runs(cards: QuerySet[Checkpoint]) -> QuerySet[Checkpoint]:
    run = ("run__title", "run__version_id", "run__starter__name")
    own = (field.name for field in Checkpoint._meta.concrete_fields if field.name != "folded_text")
    return cards.select_related("run__starter").only(*own, *run)


def with_details(cards: QuerySet[Checkpoint]) -> QuerySet[Checkpoint]:
    """For a list. One card alone reads its details as they are asked for."""
    return with_runs(cards).prefetch_related(  # type: ignore[no-redef]  # it fills the cached properties
        Prefetch("answers", _answers(), "given_answers"),
        Prefetch("notes", _notes(), "written_notes"),
        Prefetch("files", to_attr="shown_files"),
    )


def _answers() -> QuerySet[Answer]:
    return Answer.objects.select_related("person", "on_behalf_of")


def _notes() -> QuerySet[Note]:
    return Note.objects.select_related("person")


@prepared
def _answers_to(card_id: uuid.UUID) -> QuerySet[Answer]:
    return _answers().filter(checkpoint_id=card_id)


@prepared
def _notes_on(card_id: uuid.UUID) -> QuerySet[Note]:
    return _notes().filter(checkpoint_id=card_id)


@prepared
def _files_on(card_id: uuid.UUID) -> QuerySet[File]:
    return File.objects.filter(
        id__in=Checkpoint.files.through.objects.filter(checkpoint_id=card_id).values("file")
    )
