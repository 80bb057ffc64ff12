"""Release 0.1.0 counted votes in the cards' tables. This gives them to the executions of runs that may go on.

It reads and writes parts as the JSON of execution format 1, which is all that there is when it runs.
"""

from typing import Any
from uuid import UUID

from django.db import migrations

from flowstudio.language import codec
from flowstudio.language.moments import iso


class Parts(dict[str, Any]):
    def __init__(self, apps: Any, run_id: UUID) -> None:
        self.rows = apps.get_model("runs", "RunPart").objects.filter(run_id=run_id)

    def __missing__(self, key: str) -> Any:
        text = self.rows.filter(key=key).values_list("text", flat=True).first()
        self[key] = text and codec.loads(text)
        return self[key]

    def save(self) -> None:
        for key, part in self.items():
            if part:
                self.rows.filter(key=key).update(text=codec.dumps(part))


def remember_voters(parts: Parts, checkpoint: Any, voters: list[str]) -> None:
    """As `votes.remember_voters` does: in the scope of each item around the card, and in its flow's."""
    for_each = None
    for owner in [*reversed(checkpoint.items.split("/")[:-1]), checkpoint.flow_frame]:
        if scope := parts[f"scope:{owner}"]:
            record = (
                scope.setdefault("answerers", {})
                if for_each is None
                else scope.setdefault("itemAnswerers", {}).setdefault(for_each, {})
            )
            record[checkpoint.step] = sorted({*record.get(checkpoint.step, ()), *voters})
        frame = parts[f"frame:{owner}"]
        is_item = frame and frame["kind"] == "item"
        for_each = str(parts[f"frame:{frame['parent']}"]["nest"]["first"]) if is_item else None


def move_votes(apps: Any, _schema_editor: Any) -> None:
    Run, OpenEffect = apps.get_model("runs", "Run"), apps.get_model("runs", "OpenEffect")
    Checkpoint = apps.get_model("checkpoints", "Checkpoint")
    going_on = Run.objects.filter(status__in=["running", "waiting", "failed"], retried_as=None, erased_at=None)
    for run_id, origin in list(going_on.values_list("id", "retry_of")):
        attempts, parts = [run_id], Parts(apps, run_id)
        while origin:
            attempts.append(origin)
            origin = Run.objects.values_list("retry_of", flat=True).get(id=origin)
        for checkpoint in Checkpoint.objects.filter(run_id__in=attempts).defer("folded_text"):
            columns = ("person__name", "on_behalf_of__name", "value", "comment", "at")
            votes = [
                {"by": by, "onBehalfOf": absent, "value": value, "comment": comment, "at": iso(at)}
                for by, absent, value, comment, at in checkpoint.answers.order_by("id").values_list(*columns)
            ]
            if voters := [name for vote in votes for name in (vote["by"], vote["onBehalfOf"]) if name]:
                remember_voters(parts, checkpoint, voters)
            if checkpoint.status == "open":
                card = codec.loads(checkpoint.text)
                parts[f"frame:{card['frame']}"]["wait"] |= {"excluded": card["excluded"], "votes": votes}
                effect = OpenEffect.objects.get(run_id=run_id, key=checkpoint.effect)
                del effect.shown["people"]
                effect.shown["reference"] = str(checkpoint.id)
                effect.save(update_fields=["shown"])
        parts.save()
    for run in going_on.filter(starter=None).only("head"):
        head = codec.loads(run.head)
        if head["facts"]["startedBy"]["name"].startswith("Public form ("):
            head["facts"]["startedBy"]["unverified"] = True  # so that its next cards say so
            going_on.filter(id=run.id).update(head=codec.dumps(head))


class Migration(migrations.Migration):
    dependencies = [("checkpoints", "0001_initial"), ("runs", "0001_initial")]

    operations = [migrations.RunPython(move_votes, migrations.RunPython.noop)]
