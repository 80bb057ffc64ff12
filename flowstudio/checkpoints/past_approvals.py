"""Brings a run's approvals up to date with rules that were set, or changed, while it was under way.

Three things may be lacking, and the history has them all: the approvals of a run that 0.1.0 began, how people
stood who answered before there was any rule, and the approvals that earlier calls would have spent.
"""

from collections import defaultdict

from msgspec.structs import replace

from flowstudio.audit.search import records_of_run
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.standing import standing_at
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card
from flowstudio.engine.core.execution import TOP
from flowstudio.engine.rules import coverage, ledger
from flowstudio.engine.rules.book import RuleBook, demands_on
from flowstudio.engine.rules.records import Approval, Approver
from flowstudio.language import codec
from flowstudio.language.steps import CheckpointStep, ToolStep
from flowstudio.language.values import Json
from flowstudio.runs.linked import LinkedEvent, linked_events
from flowstudio.runs.models import Run
from flowstudio.runs.runner import OpenRun
from flowstudio.workspaces.models import User


def catch_up(run: OpenRun) -> None:
    runs = [run.row]
    while earlier := runs[0].retry_of:  # a resubmission takes nothing over
        runs.insert(0, Run.objects.get(id=earlier))
    context = ExecutionContext(run.flow, run.execution, run.now)
    cards = {str(row.id): row.card for row in Checkpoint.objects.filter(run__in=runs).only("text")}
    history = _History(context, run.rules, cards)
    for linked in linked_events(runs):
        history.add(linked)
    _fill_standings(context, runs, cards)
    for sending in history.calls:
        ledger.spend(context, sending.id, coverage.find_cover(context, sending)[1])
    run.apply(context.finish())


class _History:
    """Adds the approvals that the execution lacks, and lists the calls that a rule now applies to."""

    def __init__(self, context: ExecutionContext, book: RuleBook, cards: dict[str, Card]) -> None:
        self.calls: list[coverage.Sending] = []
        self._context, self._book, self._cards = context, book, cards
        self._places: dict[int, ledger.Place] = {TOP: ()}
        self._items: dict[int, list[tuple[int, Json]]] = {TOP: []}
        self._answers = defaultdict[str, list[Approver]](list)  # by the card's row
        self._asked: dict[int, str] = {}  # each frame's newest card
        self._settled: dict[str, int] = {}  # each card's place in the order of settling

    def add(self, linked: LinkedEvent) -> None:
        event = linked.event
        frame, step = event.get("frame", TOP), linked.flow.steps.get(event.get("step") or "")
        match event["type"]:
            case "frame-started":
                self._enter(linked)
            case "card-opened":
                self._asked[frame] = event["checkpointId"]
            case "card-answered":
                answer = Approver(
                    by=event["by"], value=event["value"], at=event["at"], on_behalf_of=event.get("onBehalfOf")
                )
                self._answers[event["checkpointId"]].append(replace(answer, is_guest="guest" in event))
            case "step-completed" if isinstance(step, CheckpointStep) and not event.get("byDefault"):
                self._settle(step, frame)
            case "step-started" if isinstance(step, ToolStep) and event["attempt"] == 1 and "key" in event:
                tool, given = linked.top.tools.get(step.tool), linked.data("input")
                if demands := demands_on(self._book, tool, step.tool, given, (), self._context.zone):
                    where = (self._places[frame], self._items[frame])
                    before = _SettledBefore(self._settled, len(self._settled))
                    self.calls.append(
                        coverage.Sending(event["key"], demands, step.input, *where, among=before)
                    )

    def _enter(self, linked: LinkedEvent) -> None:
        frame, parent, kind, index = (linked.event[key] for key in ("frame", "parent", "kind", "index"))
        self._places[frame], self._items[frame] = self._places[parent], self._items[parent]
        if kind in ("item", "branch"):
            self._places[frame] += ((frame - index, frame),)
        if kind == "item":
            self._items[frame] = [(index, item) for item in linked.data("values").values()] + self._items[
                parent
            ]

    def _settle(self, step: CheckpointStep, frame: int) -> None:
        row = self._asked.pop(frame, "")
        if (card := self._cards.get(row)) is None:
            return
        self._settled.setdefault(card.id, len(self._settled))
        approvers = ledger.approvers_among(step, self._answers.pop(row, []))
        if approvers and ledger.find(self._context, card.id) is None:
            shown = tuple(fact["value"] for fact in card.reads)
            approval = Approval(
                card=card.id, label=step.screen_title, approvers=approvers, shown=shown, words=card.question
            )
            ledger.add(self._context, approval, self._places[frame])


class _SettledBefore:
    def __init__(self, order: dict[str, int], count: int) -> None:
        self._order, self._count = order, count

    def __contains__(self, card: object) -> bool:
        return self._order.get(str(card), self._count) < self._count


def _fill_standings(context: ExecutionContext, runs: list[Run], cards: dict[str, Card]) -> None:
    workspace_id, starter = runs[-1].workspace_id, runs[-1].starter
    people = User.objects.filter(workspace_id=workspace_id)
    for record in (record for run in runs for record in records_of_run(workspace_id, str(run.id))):
        card = (
            cards.get(codec.loads(record.details).get("checkpointId"))
            if record.action == "checkpoint.answered"
            else None
        )
        if card is None or (approval := ledger.find(context, card.id)) is None:
            continue
        approvers = list(approval.approvers)
        for index, answer in enumerate(approvers):
            if answer.by == record.actor and answer.standing is None:
                person = people.get(name=answer.on_behalf_of or answer.by)
                approvers[index] = replace(answer, standing=standing_at(person, starter, record.seq))
                context.changed[ledger.approval_key(card.id)] = replace(approval, approvers=tuple(approvers))
