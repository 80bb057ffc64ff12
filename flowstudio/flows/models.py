import uuid
from enum import StrEnum

from django.db import models

from flowstudio.audit import chain
from flowstudio.language import codec
from flowstudio.language.moments import to_ms
from flowstudio.language.values import JsonObject
from flowstudio.web.columns import JsonTextField

# The flows that Flowstudio makes for trying an agent or a team.
TRIALS = models.Q(key__regex="^try-(agent|team)-", newest__author=None, published=None)


class StartLimit(StrEnum):
    ANYONE = "anyone"
    GROUPS = "groups"
    FLOWS = "flows"  # only as a step of other flows


class _OnlyFlows(models.Manager["Flow"]):
    def get_queryset(self) -> models.QuerySet["Flow"]:
        return super().get_queryset().filter(kind="flow")


class Flow(models.Model):
    """Agents and teams are saved, versioned and published as flows are, so they are rows here too."""

    workspace = models.ForeignKey(
        "workspaces.Workspace", models.PROTECT, db_index=False, related_name="flows"
    )
    kind = models.CharField(max_length=8, default="flow")  # or "agent", or "team"
    key = models.CharField(max_length=100)  # the definition's `id`, which is unique only within a workspace
    owner = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    # The first version is written just after the flow. The foreign key is checked only at commit.
    newest = models.ForeignKey("FlowVersion", models.PROTECT, related_name="+")
    published = models.ForeignKey("FlowVersion", models.PROTECT, null=True, related_name="+")
    archived = models.BooleanField(default=False)
    updated_at = models.DateTimeField()
    last_run_at = models.DateTimeField(null=True)
    start_limit = models.CharField(max_length=10, default=StartLimit.ANYONE.value)
    start_groups = models.ManyToManyField("workspaces.Group", related_name="+")
    viewer_groups = models.ManyToManyField("workspaces.Group", related_name="+")  # see `access.py`
    editor_groups = models.ManyToManyField("workspaces.Group", related_name="+")
    copied_from_work_of = JsonTextField(default=list)  # who saved the drafts of which this is a duplicate

    objects = _OnlyFlows()
    of_any_kind = models.Manager["Flow"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "kind", "key"], name="unique_flow_key")]

    def ever_published(self) -> set[int]:
        return set(Publication.objects.filter(version__flow=self).values_list("version__number", flat=True))


class FlowVersion(models.Model):
    """Append-only. Its id is never used twice, not even after a rollback, so caches can rely on it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    flow = models.ForeignKey(Flow, models.PROTECT, db_index=False, related_name="versions")
    number = models.IntegerField()
    format = models.IntegerField()
    author = models.TextField(null=True)  # a name; null for the examples
    note = models.TextField()
    created_at = models.DateTimeField()
    # Copied out of the definition, for lists and search.
    name = models.TextField()
    description = models.TextField()
    folded_words = models.TextField()
    salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    text = models.TextField()  # the definition, as the very JSON that was digested

    class Meta:
        constraints = [models.UniqueConstraint(fields=["flow", "number"], name="unique_flow_version")]

    @property
    def definition(self) -> JsonObject:
        definition: JsonObject = codec.loads(self.text)
        return definition

    def payload_digest(self) -> str:
        return chain.digest(self.salt, codec.dumps([self.name, self.description, self.note, self.text]))

    def hash_after(self, previous: str) -> str:
        where = (self.flow.workspace_id, self.flow.kind, self.flow.key, self.number, self.id.hex)
        return chain.link(
            previous, "version", *where, self.format, self.author, to_ms(self.created_at), self.digest
        )


class Publication(models.Model):
    """One for each time that a version became the published one. Append-only."""

    version = models.ForeignKey(FlowVersion, models.PROTECT, related_name="publications")
    by = models.TextField(null=True)  # a name; null for the examples
    approved_by = models.TextField(null=True)  # the second person, where one was needed
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]


class SavedTest(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    flow = models.ForeignKey(Flow, models.CASCADE, related_name="tests")
    position = models.IntegerField()
    name = models.TextField()
    input = JsonTextField()
    outcomes = JsonTextField()
    expect = JsonTextField()
    kept_from = models.UUIDField(null=True, db_index=True)  # the run whose data it holds, and is erased with

    class Meta:
        ordering = ["position"]


class PublishRequest(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    flow = models.ForeignKey(Flow, models.PROTECT, related_name="publish_requests")
    version = models.ForeignKey(FlowVersion, models.PROTECT, related_name="+")
    # The published version, against which the changes are shown.
    replaces = models.ForeignKey(FlowVersion, models.PROTECT, null=True, related_name="+")
    note = models.TextField()
    requester = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    requested_at = models.DateTimeField()
    status = models.CharField(max_length=10, default="open")
    decider = models.ForeignKey("workspaces.User", models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    comment = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["flow"], condition=models.Q(status="open"), name="one_open_publish_request"
            )
        ]
