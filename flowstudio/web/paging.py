"""Lists as `{results, next}`. A cursor names the last row seen, so new rows never shift a page."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.core import signing
from django.db.models import Model, Q, QuerySet
from pydantic import Field
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from flowstudio.web.bodies import Query, Reply
from flowstudio.web.limits import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from flowstudio.web.problems import Problem

_Item = TypeVar("_Item")
_Row = TypeVar("_Row", bound=Model)


class PageQuery(Query):
    cursor: str | None = None
    limit: int = Field(default=DEFAULT_PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class Page(Reply, Generic[_Item]):
    results: list[_Item]
    next: str | None  # the URL of the next page

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


def paginate(
    request: Request,
    query: PageQuery,
    rows: QuerySet[_Row],
    order: Sequence[str],
    present: Callable[[_Row], _Item],
) -> Page[_Item]:
    """`order` is as for `order_by`. Its columns are never null, and together they are unique."""
    if query.cursor:
        rows = rows.filter(_after(order, read_cursor(request, query.cursor, order)))
    return page_of(request, query, list(rows.order_by(*order)[: query.limit + 1]), order, present)


def page_of(
    request: Request,
    query: PageQuery,
    found: Sequence[_Row],
    order: Sequence[str],
    present: Callable[[_Row], _Item],
) -> Page[_Item]:
    """`found` has one row beyond the limit if there is a further page."""
    shown = found[: query.limit]
    following = None
    if len(found) > len(shown):
        following = next_url(request, [str(getattr(shown[-1], key.lstrip("-"))) for key in order], order)
    return Page(results=[present(row) for row in shown], next=following)


def next_url(request: Request, position: Any, order: Sequence[str] = ()) -> str:
    cursor = _signer(request, order).sign_object(position)
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def read_cursor(request: Request, cursor: str, order: Sequence[str] = ()) -> Any:
    try:
        return _signer(request, order).unsign_object(cursor)
    except signing.BadSignature:
        raise Problem(400, "This cursor is not from this list. Start again at its first page.") from None


def _signer(request: Request, order: Sequence[str]) -> signing.Signer:
    # Signed, so that a cursor can hold only what these very columns of this list held.
    return signing.Signer(salt=f"cursor {request.path} {' '.join(order)}")


def _after(order: Sequence[str], position: Sequence[str]) -> Q:
    column = order[0].lstrip("-")
    beyond = Q(**{f"{column}__{'lt' if order[0].startswith('-') else 'gt'}": position[0]})
    if len(order) == 1:
        return beyond
    return beyond | (Q(**{column: position[0]}) & _after(order[1:], position[1:]))
