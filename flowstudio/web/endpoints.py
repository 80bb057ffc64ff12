"""Turns a typed method of an APIView into an operation, so that its description cannot drift from it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_type_hints

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.web.bodies import parse
from flowstudio.web.problems import MEDIA_TYPE, ProblemDocument

_Method = Callable[..., Any]


def endpoint(status: int = 200, *, returns: Any = None, **description: Any) -> Callable[[_Method], _Method]:
    """The method is given, by name, the URL's parts and whichever of these it declares:

    `actor` (who is calling), `request`, `query` (a Query) and `body` (a Body, or Json for anything).
    It returns a Reply, None, or a response of its own, whose shape `returns` then describes.
    Further keywords go to drf-spectacular's `extend_schema`.
    """

    def decorate(method: _Method) -> _Method:
        hints = get_type_hints(method)
        body, query = hints.get("body"), hints.get("query")
        shaped = _is_shape(body)

        @wraps(method)
        def handle(view: APIView, request: Request, **arguments: Any) -> HttpResponseBase:
            if "actor" in hints:
                arguments["actor"] = request.user
            if "request" in hints:
                arguments["request"] = request
            if query:
                given = {key: value for key, value in request.query_params.items() if value}
                arguments["query"] = parse(query, given)
            if body:
                data = {} if request.stream is None else request.data
                arguments["body"] = parse(body, data) if shaped else data
            result = method(view, **arguments)
            return result if isinstance(result, HttpResponseBase) else Response(result, status)

        reply = hints["return"] if _is_shape(hints["return"]) else returns
        description.setdefault("request", body if shaped else body and {"application/json": {}})
        description["parameters"] = [*_parameters(query), *description.get("parameters", [])]
        description.setdefault("responses", {status: reply, ("default", MEDIA_TYPE): ProblemDocument})
        return extend_schema(**description)(handle)

    return decorate


def _is_shape(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def _parameters(query: type[BaseModel] | None) -> list[OpenApiParameter]:
    if query is None:
        return []
    schema = query.model_json_schema()
    parameters = []
    for name, described in schema["properties"].items():
        # A parameter is left out rather than null.
        kind = described.get("anyOf", [described])[0]
        kind = schema["$defs"][kind["$ref"].rpartition("/")[2]] if "$ref" in kind else kind
        parameters.append(OpenApiParameter(name, kind, required=name in schema.get("required", [])))
    return parameters
