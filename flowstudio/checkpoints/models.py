import uuid
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from flowstudio.audit import chain
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Card
from flowstudio.engine.core.storage import load_effect
from flowstudio.language import codec
from flowstudio.runs.entry import ids_in
from flowstudio.runs.models import Comment
from flowstudio.web.columns import JsonTextField

GUEST = "guest"  # the audit log's actor. The address is among the details, which can be erased
_OF_THE_RUN = ["title", "version_id", "pins", "erased_at", "doubted", "starter__name"]
_OF_THE_RUN += ["request_id", "number", "status", "outcome"]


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
    overdue_at = models.BigIntegerField(null=True)  # the first of its reminder, escalation and deadline
    reminded_at = models.BigIntegerField(null=True)
    escalated_at = models.BigIntegerField(null=True)
    votes_needed = models.IntegerField(default=1)  # by the leading option, to reach the quorum
    spare_seats = models.IntegerField(default=0)  # voters beyond the quorum, when it opened or was reassigned
    for_everyone = models.BooleanField()
    has_terms = models.BooleanField(default=False)  # it has had an `Addressee` or a `GuestLink`
    any_role = models.BooleanField(default=False)  # it has asked someone who need not be a reviewer
    # While it is open, it is also addressed to whoever manages this person.
    manager_of = models.ForeignKey(
        "workspaces.User", models.PROTECT, null=True, db_index=False, related_name="+"
    )
    people = models.ManyToManyField("workspaces.User", related_name="+")
    groups = models.ManyToManyField("workspaces.Group", related_name="+")
    excluded = models.ManyToManyField("workspaces.User", related_name="+")  # as the interpreter names them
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
        ]

    @cached_property
    def card(self) -> Card:
        card = load_effect(self.text)
        assert isinstance(card, Card)
        return card

    @property
    def may_have_answers(self) -> bool:
        return self.status == "answered" or self.card.quorum > 1

    @property
    def may_have_notes(self) -> bool:
        return bool(vars(self).get("has_notes", True))  # `with_runs` sets it

    @property
    def may_show_files(self) -> bool:
        return bool(ids_in([self.card.reads, self.card.fields, self.card.options]))

    @cached_property
    def given_answers(self) -> list["Answer"]:
        return _answers_to((self.id,))

    @cached_property
    def written_notes(self) -> list["Note"]:
        return _notes_on((self.id,)) if self.may_have_notes else []

    @cached_property
    def file_ids(self) -> list[uuid.UUID]:
        return [file for _, file in _files_on((self.id,))] if self.may_show_files else []

    def shown_digest(self) -> str:
        """The run's history holds it, so that a change to what was shown can be found."""
        return chain.digest(self.id.hex, codec.dumps([self.label, self.text, self.created_at]))


class Answer(models.Model):
    """Append-only."""

    checkpoint = models.ForeignKey(Checkpoint, models.PROTECT, db_index=False, related_name="answers")
    person = models.ForeignKey("workspaces.User", models.PROTECT, null=True, related_name="+")
    guest = models.TextField(null=True)  # with no person, the address whose link was used, until erasure
    on_behalf_of = models.ForeignKey("workspaces.User", models.PROTECT, null=True, related_name="+")
    value = JsonTextField()
    comment = JsonTextField(null=True)
    at = models.BigIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["checkpoint", "person"], name="one_answer_a_person")]

    @property
    def voters(self) -> list[int]:
        """A stand-in's answer uses up the votes of both people."""
        return [person for person in (self.person_id, self.on_behalf_of_id) if person is not None]

    @property
    def by(self) -> str:
        return self.person.name if self.person else guest_name(self.guest)

    @property
    def shown_by(self) -> str:
        return self.person.shown_name if self.person else "A guest"


def guest_name(address: str | None) -> str:
    """Stands where a person's name would. It reads as a mail address too, so a flow can write to it."""
    return f"{GUEST} <{address.lower()}>" if address else GUEST


class Addressee(models.Model):
    """One person, group or manager whom a card asks in any role, or only as a member of a group."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, related_name="addressees")
    person = models.ForeignKey("workspaces.User", models.PROTECT, null=True, db_index=False, related_name="+")
    group = models.ForeignKey("workspaces.Group", models.CASCADE, null=True, related_name="+")
    manager_of = models.ForeignKey("workspaces.User", models.PROTECT, null=True, related_name="+")
    within = models.ForeignKey("workspaces.Group", models.CASCADE, null=True, related_name="+")
    any_role = models.BooleanField()


class GuestLink(models.Model):
    """It works while its card is open and it has not expired. Only a hash of its secret is stored."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, related_name="guest_links")
    digest = models.CharField(max_length=64, unique=True)
    address = models.TextField()
    expires_at = models.BigIntegerField()
    mail_id = models.UUIDField(null=True, db_index=True)
    answer_key = models.CharField(max_length=64, default="")  # a hash of its answer's Idempotency-Key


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
    person = models.OneToOneField("workspaces.User", models.CASCADE, primary_key=True, related_name="absence")
    stand_in = models.ForeignKey("workspaces.User", models.CASCADE, related_name="+")
    since = models.BigIntegerField()
    until = models.BigIntegerField()


class PendingCardEmail(models.Model):
    """A card that people are still to be mailed about. One row, however many they are."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, related_name="+")
    is_reminder = models.BooleanField(default=False)
    already_asked = JsonTextField(default=list)  # the ids of people who need no mail


def with_runs(cards: QuerySet[Checkpoint], *, searchable: bool = False) -> QuerySet[Checkpoint]:
    """With what a card shows of its run. The words that it is found by are needed only to change them."""
    run = (f"run__{name}" for name in _OF_THE_RUN)
    own = (
        field.name for field in Checkpoint._meta.concrete_fields if searchable or field.name != "folded_text"
    )
    has_notes = Exists(Note.objects.filter(checkpoint=OuterRef("id")))
    thread = Comment.objects.filter(request_id=OuterRef("run__request_id")).values("request_id")
    counts = {"has_notes": has_notes, "comment_count": Subquery(thread.annotate(n=Count("*")).values("n"))}
    return cards.select_related("run__starter").only(*own, *run).annotate(**counts)


def load_details(cards: Sequence[Checkpoint]) -> None:
    """Fills the cached properties of a list of cards, with no query for what none of them can have."""
    by_id = {card.id: card for card in cards}
    for card in cards:
        card.given_answers, card.written_notes, card.file_ids = [], [], []
    if ids := tuple(card.id for card in cards if card.may_have_answers):
        for answer in _answers_to(ids):
            by_id[answer.checkpoint_id].given_answers.append(answer)
    if ids := tuple(card.id for card in cards if card.may_have_notes):
        for note in _notes_on(ids):
            by_id[note.checkpoint_id].written_notes.append(note)
    if ids := tuple(card.id for card in cards if card.may_show_files):
        for card_id, file_id in _files_on(ids):
            by_id[card_id].file_ids.append(file_id)


def with_ids(card_ids: tuple[uuid.UUID, ...]) -> QuerySet[Checkpoint]:
    """A subquery, because `__in` on a foreign key does not take a prepared query's placeholders."""
    return Checkpoint.objects.filter(id__in=card_ids)


@prepared
def _answers_to(card_ids: tuple[uuid.UUID, ...]) -> QuerySet[Answer]:
    return Answer.objects.select_related("person", "on_behalf_of").filter(checkpoint__in=with_ids(card_ids))


@prepared
def _notes_on(card_ids: tuple[uuid.UUID, ...]) -> QuerySet[Note]:
    return Note.objects.select_related("person").filter(checkpoint__in=with_ids(card_ids))


@prepared
def _files_on(card_ids: tuple[uuid.UUID, ...]) -> QuerySet[Any, tuple[uuid.UUID, uuid.UUID]]:
    rows = Checkpoint.files.through.objects.filter(checkpoint__in=with_ids(card_ids))
    return rows.values_list("checkpoint_id", "file_id")
