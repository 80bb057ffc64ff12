"""Times are milliseconds since 1970, as the interpreter counts them."""

from typing import Literal
from uuid import UUID

from django.db import models
from django.db.models import Q

from flowstudio.audit import chain
from flowstudio.language.values import Number
from flowstudio.web.columns import JsonTextField

# How a request goes on from one run to the next.
Continuation = Literal["retry", "resubmission"]

# The column `outcome` of a cancelled run that went back to its starter, or that they replaced unasked.
SENT_BACK, CORRECTED = "sent back", "corrected"

_MAX_MILLIONTHS = 10**15  # so that sums fit a column


def millionths(cost: Number) -> int:
    """A cost in minor units, as a whole number for the dashboard's sums."""
    return min(round(cost * 1_000_000), _MAX_MILLIONTHS)


class Run(models.Model):
    """Stays small, because every commit rewrites it. The state is a RunPart."""

    id = models.UUIDField(primary_key=True)
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    flow = models.ForeignKey("flows.Flow", models.PROTECT, db_index=False, related_name="runs")
    version = models.ForeignKey("flows.FlowVersion", models.PROTECT, db_index=False, related_name="+")
    pins = JsonTextField()
    title = models.TextField()
    folded_title = models.TextField()
    folded_input = models.TextField(default="")  # and after it the ending's words
    starter = models.ForeignKey(
        "workspaces.User", models.PROTECT, null=True, db_index=False, related_name="+"
    )
    started_at = models.BigIntegerField()
    finished_at = models.BigIntegerField(null=True)
    status = models.CharField(max_length=16)
    # Copied out of the head, so that the database can count and add them up.
    outcome = models.TextField(null=True)
    cost_millionths = models.BigIntegerField(default=0)
    erased_at = models.BigIntegerField(null=True)
    needs_attention = models.BooleanField(default=False)
    # The runs of one request share these two. Its newest run is the one that is not continued.
    request_id = models.UUIDField()  # the id of its first run
    number = models.BigIntegerField()
    continued_as = models.UUIDField(null=True)
    continuation = models.CharField(max_length=16, null=True)  # a `Continuation`, with `continued_as`
    retry_of = models.UUIDField(null=True)  # the run whose state it took over
    request_key = models.CharField(max_length=64, null=True)  # a digest of the Idempotency-Key
    unique_values = models.CharField(max_length=64, null=True)  # a digest of the `uniqueBy` values
    holds_values = models.BooleanField(default=False)
    doubted = models.BooleanField(default=False)  # it came from a backup, and may have gone further since
    register_stale = models.BooleanField(default=True)  # it has changed since the register copied it
    seq = models.BigIntegerField(default=0)
    revision = models.BigIntegerField(default=0)
    seal = models.CharField(max_length=64, default=chain.START)
    head = models.TextField()  # JSON; it names its own format

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["flow", "request_key"],
                condition=Q(request_key__isnull=False),
                name="one_run_a_request",
            ),
            models.UniqueConstraint(
                fields=["flow", "unique_values"], condition=Q(holds_values=True), name="one_run_holds_values"
            ),
            models.UniqueConstraint(
                fields=["flow", "number"],
                condition=Q(continued_as__isnull=True),
                name="one_newest_run_a_number",
            ),
        ]
        indexes = [
            # With what is searched, so that a search reads no row in vain.
            models.Index(
                fields=["workspace", "started_at", "folded_title", "folded_input"], name="runs_by_workspace"
            ),
            models.Index(fields=["workspace", "status", "started_at"], name="runs_by_status"),
            models.Index(fields=["flow", "started_at"], name="runs_by_flow"),
            models.Index(fields=["starter", "started_at"], name="runs_by_starter"),
            models.Index(
                fields=["flow", "number"], condition=Q(register_stale=True), name="runs_to_register"
            ),
            models.Index(
                fields=[
                    "workspace",
                    "finished_at",
                    "status",
                    "outcome",
                    "flow",
                    "cost_millionths",
                    "erased_at",
                ],
                condition=Q(finished_at__isnull=False),
                name="ended_runs",
            ),
            models.Index(
                fields=["workspace", "started_at"],
                condition=Q(needs_attention=True),
                name="runs_to_attend_to",
            ),
        ]

    @property
    def retried_as(self) -> UUID | None:
        return self.continued_as if self.continuation == "retry" else None

    @property
    def is_sent_back(self) -> bool:
        return (self.status, self.outcome) == ("cancelled", SENT_BACK)

    @property
    def is_corrected(self) -> bool:
        return (self.status, self.outcome) == ("cancelled", CORRECTED)

    @property
    def comments(self) -> "models.QuerySet[Comment]":
        """Those written while it was its request's newest run."""
        return Comment.objects.filter(request_id=self.request_id, run=self).order_by("id")

    @property
    def is_restored(self) -> bool:
        """It came from a backup, has not been released, and can still go on."""
        can_go_on = self.status not in ("completed", "cancelled") or self.is_sent_back
        return self.doubted and can_go_on and not (self.continued_as or self.erased_at)


WAS_SENT_BACK = Q(status="cancelled", outcome=SENT_BACK)


class RequestCounter(models.Model):
    """The number of a flow's newest request. It is no column of the flow, whose row is saved whole."""

    flow = models.OneToOneField("flows.Flow", models.CASCADE, primary_key=True, related_name="+")
    last = models.BigIntegerField()


class RunPart(models.Model):
    """One part of the run's execution. The key `scope:0` holds the state."""

    pk = models.CompositePrimaryKey("run_id", "key")
    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="parts")
    key = models.CharField(max_length=100)
    text = models.TextField()


class Commit(models.Model):
    """The events of one transaction. Append-only, and chained within its run."""

    pk = models.CompositePrimaryKey("run_id", "last_seq")
    run = models.ForeignKey(Run, models.PROTECT, db_index=False, related_name="commits")
    first_seq = models.BigIntegerField()
    last_seq = models.BigIntegerField()
    at = models.BigIntegerField()
    salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    events = models.TextField()  # a JSON list, as the very text that was digested

    def hash_after(self, seal: str, run: Run) -> str:
        whose = (run.id.hex, run.workspace_id, run.version_id.hex, run.starter_id)
        return chain.link(seal, "commit", *whose, self.first_seq, self.last_seq, self.at, self.digest)


class Comment(models.Model):
    """One entry of a request's thread. The run's history is the record."""

    run = models.ForeignKey(Run, models.PROTECT, db_index=False, related_name="+")
    request_id = models.UUIDField(db_index=True)
    person = models.ForeignKey("workspaces.User", models.PROTECT, db_index=False, related_name="+")
    text = JsonTextField(null=True)  # None once it is erased
    is_reason = models.BooleanField()  # it came with a refusal
    at = models.BigIntegerField()
    is_unmailed = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(is_unmailed=True), name="comments_to_mail")]


class OpenEffect(models.Model):
    """A timer, card, signal wait or call that a run waits for. Sweeping `due_at` finds all work."""

    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="effects")
    flow_id = models.BigIntegerField()  # the run's, so that the sweep can take flows in turn
    key = models.CharField(max_length=100)  # the effect's id
    kind = models.CharField(max_length=16)
    is_call = models.BooleanField()
    due_at = models.BigIntegerField(null=True)  # its timer or deadline; for a claimed call, the lease's end
    claims = models.IntegerField(default=0)  # how often a worker has set out to perform it
    stopped = models.BooleanField(default=False)
    shown = JsonTextField(null=True)  # its line in the run's `waitingFor`
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="unique_open_effect")]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="effects_by_due"),
            models.Index(fields=["run", "due_at"], name="effects_by_run_and_due"),
            models.Index(
                fields=["flow_id", "is_call", "due_at"],
                condition=Q(due_at__isnull=False),
                name="effects_by_lane",
            ),
        ]


class RunFile(models.Model):
    """Whoever brought the file into the run could open it. An id in the state grants nothing."""

    pk = models.CompositePrimaryKey("run_id", "file_id")
    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="files")
    file = models.ForeignKey("files.File", models.PROTECT, related_name="+")
