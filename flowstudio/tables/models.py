"""Times are milliseconds since 1970."""

import uuid
from typing import TYPE_CHECKING, Any, Literal

from django.db import models
from django.db.models import Q

from flowstudio.audit import chain
from flowstudio.language.limits import MAX_TABLE_COLUMNS
from flowstudio.language.tables import TableDefinition
from flowstudio.tools.registry import read_table
from flowstudio.web.columns import JsonTextField

if TYPE_CHECKING:
    _TextField = models.TextField[Any, Any]
else:
    _TextField = models.TextField

SLOTS = [f"c{number}" for number in range(MAX_TABLE_COLUMNS)]
BLANK_CHANGE = {"text": "{}", "salt": ""}  # what erasure leaves

ChangeKind = Literal["added", "changed", "deleted", "held", "released", "kept"]
ImportStatus = Literal["staging", "checking", "applying", "done", "failed"]


class SortKeyField(_TextField):
    """Text that both databases put in the order of its bytes, whatever their locale."""

    def db_type(self, connection: Any) -> str:
        return 'text COLLATE "C"' if connection.vendor == "postgresql" else "text"


class Table(models.Model):
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    key = models.CharField(max_length=100, null=True)  # the definition's `id`; null once it is deleted
    text = models.TextField()  # the definition, as JSON
    slots = JsonTextField()  # for each column's name, the one of `SLOTS` that holds its sort keys
    revision = models.IntegerField(default=1)
    row_count = models.BigIntegerField(default=0)
    change_count = models.BigIntegerField(default=0)  # the sum of its rows' revisions
    importing = models.BooleanField(default=False)  # while it is set, only the import uses the rows
    owner = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    reader_groups = models.ManyToManyField("workspaces.Group", related_name="+")
    editor_groups = models.ManyToManyField("workspaces.Group", related_name="+")
    reader_flows = JsonTextField(default=list)
    editor_flows = JsonTextField(default=list)
    reader_agents = JsonTextField(default=list)
    editor_agents = JsonTextField(default=list)
    only_flows = models.BooleanField(default=False)
    rules = JsonTextField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="unique_table_key")]

    @property
    def definition(self) -> TableDefinition:
        return read_table(self.text)

    @property
    def title(self) -> str:
        return f"“{self.definition.name}”"


class Row(models.Model):
    """`storage.py` reads and writes these in plain SQL.

    Each column of its table has one of the indexed `SLOTS`, so that any filter or order has an index and
    adding a column changes no schema. A deleted row stays without values: if its key comes back, its history
    and its revisions go on.
    """

    table = models.ForeignKey(Table, models.PROTECT, db_index=False, db_constraint=False, related_name="rows")
    key = SortKeyField(null=True)  # the key's sort key; null once it is erased
    revision = models.BigIntegerField()
    seal = models.CharField(max_length=64)
    text = models.TextField(null=True)  # the values, as JSON

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "key"], name="unique_row_key")]
        indexes = [
            models.Index(fields=["table", "id"], condition=Q(text__isnull=False), name="rows_by_id"),
            *(
                models.Index(
                    fields=["table", slot, "id"],
                    condition=Q((f"{slot}__isnull", False)),
                    name=f"rows_by_{slot}",
                )
                for slot in SLOTS
            ),
        ]


for _slot in SLOTS:
    SortKeyField(null=True).contribute_to_class(Row, _slot)


class Change(models.Model):
    """One entry of a row's history. Append-only."""

    row = models.ForeignKey(Row, models.PROTECT, db_constraint=False, related_name="changes")
    revision = models.BigIntegerField(null=True)  # the one that it made; null if it changed no value
    kind = models.CharField(max_length=10)  # a `ChangeKind`
    at = models.BigIntegerField()
    actor = models.TextField(null=True)  # a name
    run_id = models.UUIDField(null=True)
    flow_id = models.TextField(null=True)
    text = models.TextField()  # JSON: `before` and `after`, or `amounts`
    salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        indexes = [models.Index(fields=["run_id"], condition=Q(run_id__isnull=False), name="changes_by_run")]

    def right_hash(self) -> str:
        who = (self.actor, self.run_id.hex if self.run_id else None, self.flow_id)
        return chain.link(
            chain.START, "change", self.row_id, self.revision, self.kind, self.at, *who, self.digest
        )


class Hold(models.Model):
    """An amount that a request has set aside. Only a transaction that has locked its run changes it."""

    request_id = models.UUIDField(db_index=True)
    row = models.ForeignKey(Row, models.PROTECT, db_constraint=False, related_name="holds")
    column = models.TextField()
    amount = JsonTextField()
    released = models.BooleanField(default=False)  # by a person, from a failed run; a retry takes it again


class RowFile(models.Model):
    """A file that the row holds, or once held."""

    pk = models.CompositePrimaryKey("row_id", "file_id")
    row = models.ForeignKey(Row, models.PROTECT, db_index=False, db_constraint=False, related_name="files")
    file = models.ForeignKey("files.File", models.PROTECT, related_name="+")


class Import(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    table = models.ForeignKey(Table, models.PROTECT, related_name="imports")
    actor = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    name = models.TextField()
    started_at = models.BigIntegerField()
    status = models.CharField(max_length=10, default="staging", db_index=True)  # an `ImportStatus`
    total = models.IntegerField(default=0)  # rows that differ from the table's
    checked = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    added = models.IntegerField(default=0)
    changed = models.IntegerField(default=0)
    problem = models.TextField(null=True)


class ImportChunk(models.Model):
    """Rows that wait to be applied."""

    pk = models.CompositePrimaryKey("batch_id", "first")
    batch = models.ForeignKey(Import, models.CASCADE, db_index=False, related_name="chunks")
    first = models.IntegerField()  # how many of the import's rows come before these
    rows = JsonTextField()  # for each: its number in the file, its sort key, its new and old cells
