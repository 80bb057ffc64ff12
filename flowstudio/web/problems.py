"""Refusals, as RFC 9457 problem documents."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpResponse
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from rest_framework import exceptions

from flowstudio.database.outages import outage_behind
from flowstudio.language import codec
from flowstudio.language.faults import Fault, FaultsError
from flowstudio.language.values import Json

MEDIA_TYPE = "application/problem+json"
NOT_FOUND = "There is nothing at this address, or you may not see it."


class ProblemDocument(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    title: str
    status: int
    detail: str
    faults: list[Fault] = []


class Problem(Exception):
    """Raise it anywhere below a view. `detail` is a sentence for someone who is not an engineer."""

    def __init__(self, status: int, detail: str, *, faults: Sequence[Fault] = (), **extra: Json) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.faults = faults
        self.extra = extra

    def response(self) -> HttpResponse:
        document = ProblemDocument(
            type="about:blank",
            title=HTTPStatus(self.status).phrase,
            status=self.status,
            detail=self.detail,
            faults=list(self.faults),
            **{to_camel(key): value for key, value in self.extra.items()},
        )
        content = codec.dumps(document.model_dump(exclude=None if self.faults else {"faults"}))
        headers = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        if "retry_after" in self.extra:
            headers["Retry-After"] = str(self.extra["retry_after"])
        return HttpResponse(content, status=self.status, content_type=MEDIA_TYPE, headers=headers)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """None leaves an unforeseen error to Django, which logs it and calls `error_pages.server_error`."""
    match error:
        case Problem():
            return error.response()
        case FaultsError():
            return Problem(422, str(error), faults=error.faults).response()
        case Http404():
            return Problem(404, NOT_FOUND).response()
        case exceptions.NotAuthenticated():
            return Problem(401, "Log in first, or send an API token.").response()
        case exceptions.MethodNotAllowed():
            return Problem(405, f"This address does not take {context['request'].method}.").response()
        case exceptions.UnsupportedMediaType():
            wanted = " or ".join(parser.media_type for parser in context["request"].parsers)
            return Problem(415, f"Send the body with the Content-Type {wanted}.").response()
        case exceptions.APIException():
            return Problem(error.status_code, str(error.detail)).response()
    return Problem(503, detail).response() if (detail := outage_behind(error)) else None
