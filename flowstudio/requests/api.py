from uuid import UUID

from rest_framework.request import Request

from flowstudio.language.moments import iso
from flowstudio.requests.lookup import find_request
from flowstudio.requests.views import RequestView, show_request
from flowstudio.runs.comments import post_comment
from flowstudio.runs.models import Comment
from flowstudio.web.bodies import Body, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


class NewRequestComment(Body):
    text: Text


class RequestComment(Reply):
    id: int
    by: str
    text: str | None  # None once it is erased
    is_reason: bool  # it came with a refusal
    at: str


@endpoint("GET", "runs/<uuid:id>/request/")
def get_request(actor: User, id: UUID) -> RequestView:
    """The whole request that the run is part of, as it stands now."""
    return show_request(actor, find_request(actor, id))


@endpoint("GET", "runs/<uuid:id>/comments/")
def list_comments(request: Request, actor: User, id: UUID, query: PageQuery) -> Page[RequestComment]:
    """The request's thread, oldest first."""
    comments = Comment.objects.filter(request_id=find_request(actor, id).newest.request_id)
    return paginate(request, query, comments.select_related("person"), ["id"], _show)


@endpoint("POST", "runs/<uuid:id>/comments/", 201)
def add_comment(actor: User, id: UUID, body: NewRequestComment) -> RequestComment:
    run = find_request(actor, id).newest
    if not (text := body.text.strip()):
        raise Problem(422, "A comment must not be blank.")
    return _show(post_comment(run.id, text, actor=actor))


def _show(comment: Comment) -> RequestComment:
    return RequestComment.of(comment, by=comment.person.name, at=iso(comment.at))
