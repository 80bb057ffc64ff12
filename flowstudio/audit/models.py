from django.db import models

from flowstudio.audit import chain

BLANK_RECORD = {"details": "{}", "salt": ""}  # what erasure leaves


class AuditRecord(models.Model):
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    seq = models.BigIntegerField()
    at = models.BigIntegerField()  # milliseconds since 1970
    actor = models.TextField(null=True)  # a name; null for Flowstudio itself and the command line
    action = models.TextField()
    target = models.TextField()
    flow_id = models.TextField(null=True)
    run_id = models.TextField(null=True)
    details = models.TextField()  # JSON, as the very text that was digested
    salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "seq"], name="unique_audit_seq")]
        indexes = [models.Index(fields=["run_id"], name="audit_by_run")]

    def hash_after(self, seal: str) -> str:
        where = (self.workspace_id, self.seq, self.at)
        what = (self.actor, self.action, self.target, self.flow_id, self.run_id, self.digest)
        return chain.link(seal, "audit", *where, *what)


class AuditHead(models.Model):
    """Where a workspace's chain ends. Locking this row is what keeps `seq` free of gaps."""

    workspace = models.OneToOneField(
        "workspaces.Workspace", models.PROTECT, primary_key=True, related_name="+"
    )
    seq = models.BigIntegerField()
    seal = models.CharField(max_length=64)


class Summary(models.Model):
    """Sums up records in a row, so that a search can pass them over.

    It is written in the background. Indexes on the records would instead slow down every run.
    """

    pk = models.CompositePrimaryKey("workspace_id", "number")
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    number = models.BigIntegerField()  # from 0, without gaps
    earliest = models.BigIntegerField()
    latest = models.BigIntegerField()
    marks = models.TextField()  # one for each combination of actor, action and flow that would find a record
    words = models.TextField()

    class Meta:
        abstract = True


class AuditBlock(Summary):
    """Of a hundred records."""

    places = models.TextField()  # for each word, in hex, a bit for each record that holds it


class AuditShelf(Summary):
    """Of a hundred blocks. It is written together with the last of them."""
