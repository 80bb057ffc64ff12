"""Who decided what and when, and what may still come. It holds none of the request's values."""

from collections.abc import Iterator
from math import inf
from typing import Literal

from flowstudio.audit.models import AuditRecord
from flowstudio.checkpoints.models import GUEST, Answer, Checkpoint, load_details, with_runs
from flowstudio.engine.core.effects import step_of
from flowstudio.engine.core.storage import load_head
from flowstudio.flows import pinning
from flowstudio.flows.catalog import stored
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.graphs import forward_order
from flowstudio.language.checker.outline import Node, Outline, within
from flowstudio.language.checker.routes import Routes
from flowstudio.language.moments import iso
from flowstudio.language.rules import only_reads
from flowstudio.language.steps import CheckpointStep, ToolStep
from flowstudio.runs.models import Run
from flowstudio.web.bodies import Reply

MAX_CARDS_SHOWN = 200
MAX_UPCOMING = 20


class TimelineEntry(Reply):
    kind: Literal[
        "sent",
        "resubmitted",
        "retried",
        "answered",
        "expired",
        "sent-back",
        "withdrawn",
        "cancelled",
        "failed",
        "completed",
    ]
    at: str
    by: str | None = None
    on_behalf_of: str | None = None
    label: str | None = None  # of the step that asked
    choice: str | bool | None = None  # only one that the flow's author wrote, and never a value
    comment: str | None = None  # with which it was sent back, or with which a guest refused


def predates_requests(run: Run) -> bool:
    """Release 0.1.0 started it, and its people decided on the understanding that only readers would see."""
    return "number" not in load_head(run.head).facts


def timeline_of(runs: list[Run], *, is_inside: bool) -> tuple[list[TimelineEntry], bool]:
    """Oldest first, and whether the answers to earlier cards were left out."""
    all_cards = with_runs(Checkpoint.objects.filter(run__in=runs))
    cards = list(all_cards.order_by("-created_at", "-number")[: MAX_CARDS_SHOWN + 1])
    load_details(shown := cards[:MAX_CARDS_SHOWN][::-1])
    entries = []
    for before, run in zip([None, *runs], runs, strict=False):
        names_people = is_inside or not predates_requests(run)
        decisions = _decisions([card for card in shown if card.run_id == run.id], run, names_people)
        entries += [_start(run, before), *decisions, *_end(run, names_people)]
    return entries, len(cards) > MAX_CARDS_SHOWN


def _start(run: Run, before: Run | None) -> TimelineEntry:
    at, by = iso(run.started_at), run.starter.name if run.starter else None
    if before and before.continuation == "retry":
        return TimelineEntry(kind="retried", at=at)
    return TimelineEntry(kind="resubmitted" if before else "sent", at=at, by=by)


def _decisions(cards: list[Checkpoint], run: Run, names_people: bool) -> list[TimelineEntry]:
    flow = pinning.load(run.version_id, run.pins)
    timed: list[tuple[int, float, TimelineEntry]] = []
    for card in cards:
        step = step_of(flow, card.card)
        for answer in card.given_answers:
            entry = TimelineEntry(kind="answered", at=iso(answer.at), label=step.screen_title)
            if names_people:
                entry.by = answer.person.name if answer.person else GUEST
                entry.on_behalf_of = answer.on_behalf_of.name if answer.on_behalf_of else None
                entry.choice = _choice(answer, step) if isinstance(step, CheckpointStep) else None
            if answer.guest and entry.choice in card.card.refusals:  # a colleague's reason is in the thread
                entry.comment = answer.comment
            timed.append((answer.at, answer.id, entry))
        if card.status == "expired" and (at := card.closed_at) is not None:
            timed.append((at, inf, TimelineEntry(kind="expired", at=iso(at), label=step.screen_title)))
    return [entry for *_, entry in sorted(timed, key=lambda line: line[:2])]


def _choice(answer: Answer, step: CheckpointStep) -> str | bool | None:
    choice = answer.value.get("choice") if type(answer.value) is dict else answer.value
    return choice if step.form or step.options else None


def _end(run: Run, names_people: bool) -> Iterator[TimelineEntry]:
    if run.finished_at is None or run.is_corrected:
        return
    at = iso(run.finished_at)
    if sent_back := load_head(run.head).sent_back:
        yield TimelineEntry(kind="sent-back", at=at, **sent_back)
    elif run.status == "cancelled":
        records = AuditRecord.objects.filter(run_id=str(run.id), action="run.cancelled")
        by = records.values_list("actor", flat=True).first()
        is_own = run.starter is not None and by == run.starter.name
        yield TimelineEntry(
            kind="withdrawn" if is_own else "cancelled", at=at, by=by if names_people else None
        )
    else:
        yield TimelineEntry(kind="failed" if run.status == "failed" else "completed", at=at)


def upcoming_of(run: Run) -> list[str]:
    """The questions, waits and calls that a route from here leads to, in the order of the routes."""
    outline = Outline(stored(run.version_id).definition)
    here = outline.top.by_name.get(load_head(run.head).step or "")
    if run.finished_at or here is None:
        return []
    flow = pinning.load(run.version_id, run.pins)
    asked = set(run.checkpoints.values_list("label", flat=True))
    inside = (node for body in here.bodies for node in within(body))
    nodes = [node for node in inside if node.kind != "checkpoint" or flow.steps[node.name].title not in asked]
    for later in forward_order(here, Routes(outline.top).successors)[1:]:
        nodes += [later, *(node for body in later.bodies for node in within(body))]
    return list(dict.fromkeys(node.label for node in nodes if _is_noticed(node, flow)))[:MAX_UPCOMING]


def _is_noticed(node: Node, flow: CheckedFlow) -> bool:
    if isinstance(step := flow.steps[node.name], ToolStep):
        return step.tool not in flow.tools or not only_reads(flow.tools[step.tool], step.input)
    return step.kind in ("checkpoint", "wait", "subflow")
