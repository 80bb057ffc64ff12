"""A request's page. Someone who only had a card learns how it stands, and none of its other values."""

from uuid import UUID

from flowstudio.checkpoints.models import Checkpoint, with_runs
from flowstudio.checkpoints.reviewer import Reviewer, cards_of
from flowstudio.checkpoints.views import CardView, show_cards
from flowstudio.engine.core.events import SentBack, Status
from flowstudio.engine.core.execution import Ending
from flowstudio.engine.core.storage import load_head
from flowstudio.flows.start_form import start_form_of
from flowstudio.language.values import Json, JsonObject
from flowstudio.requests.lookup import FoundRequest
from flowstudio.requests.timeline import TimelineEntry, predates_requests, timeline_of, upcoming_of
from flowstudio.runs.entry import ids_in
from flowstudio.runs.lookup import sees_inside
from flowstudio.runs.models import Comment, RunFile
from flowstudio.runs.resubmitting import why_not_correctable
from flowstudio.runs.sent_input import sent_input
from flowstudio.runs.shapes import Waiting
from flowstudio.runs.views import summaries
from flowstudio.web.bodies import Reply
from flowstudio.workspaces.models import User

MAX_OWN_CARDS_SHOWN = 50
_MAX_FILES_NAMED = 1_000


class RequestValues(Reply):
    """What its requester, its flow's viewers and those who may read its run see."""

    input: JsonObject | None  # as it was last sent; None once it is erased
    fields: list[JsonObject] | None  # of the form that it was sent with
    message: str | None
    output: Json
    files: list[UUID]  # the ids in the input and the output that are files


class RequestView(Reply):
    id: UUID  # of its newest run
    seq: int
    number: int
    title: str
    flow_id: str
    flow_name: str
    requester: str | None  # None if a trigger started it
    started_at: str
    erased_at: str | None
    status: Status
    outcome: str | None
    sent_back: SentBack | None
    failure: str | None
    restored: bool
    waiting_for: list[Waiting]
    upcoming: list[str]
    timeline: list[TimelineEntry]
    timeline_is_cut: bool  # the answers to its oldest cards are left out
    values: RequestValues | None  # None for someone who only had a card
    cards: list[CardView]  # the caller's own, newest first
    comment_count: int
    is_own: bool
    is_inside: bool  # the caller may open the run itself
    can_correct: bool


def show_request(person: User, found: FoundRequest) -> RequestView:
    run = found.newest
    (summary,) = summaries(person, [run])
    is_own, is_inside = run.starter_id == person.id, sees_inside(person, run)
    is_disclosed = is_inside or not predates_requests(run)
    cards = _own_cards(person, found)
    timeline, is_cut = timeline_of(found.runs, is_inside=is_inside)
    return RequestView.of(
        summary,
        # A title is made of values, and a correction may have changed it since their last card.
        title=summary.title if found.sees_values else cards[0].run_title if cards else summary.flow_name,
        requester=run.starter.name if run.starter else None,
        started_at=timeline[0].at,
        outcome=summary.outcome if found.sees_values or is_disclosed else None,
        failure=summary.error.message if summary.error else None,
        waiting_for=summary.waiting_for if found.sees_values or is_disclosed else [],
        upcoming=upcoming_of(run) if is_disclosed else [],
        timeline=timeline,
        timeline_is_cut=is_cut,
        values=_values(found) if found.sees_values else None,
        cards=cards,
        comment_count=Comment.objects.filter(request_id=run.request_id).count(),
        is_own=is_own,
        is_inside=is_inside,
        can_correct=is_own and why_not_correctable(run) is None,
    )


def _own_cards(person: User, found: FoundRequest) -> list[CardView]:
    reviewer, cards = Reviewer(person), list[Checkpoint]()
    for run in reversed(found.runs):
        own = with_runs(cards_of(*reviewer.standing, run.id)).order_by("-created_at", "-number")
        cards += list(own[: MAX_OWN_CARDS_SHOWN - len(cards)])
    return show_cards(reviewer, cards)


def _values(found: FoundRequest) -> RequestValues:
    run = found.newest
    sent, ending = sent_input(run), load_head(run.head).ending or Ending()
    files = RunFile.objects.filter(run=run, file_id__in=ids_in([sent, ending.output])[:_MAX_FILES_NAMED])
    return RequestValues(
        input=sent,
        fields=start_form_of(run.version_id),
        message=ending.message,
        output=ending.output,
        files=list(files.values_list("file_id", flat=True)),
    )
