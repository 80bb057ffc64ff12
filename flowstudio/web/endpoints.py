"""Turns a typed function into an operation of the API, so that its description cannot drift from it."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from importlib import import_module
from typing import Any, Literal, get_type_hints

from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.web.bodies import parse
from flowstudio.web.problems import MEDIA_TYPE, ProblemDocument

_Function = Callable[..., Any]
Decorator = Callable[[_Function], _Function]
Method = Literal["GET", "POST", "PATCH", "DELETE"]

IDEMPOTENCY_KEY = OpenApiParameter("Idempotency-Key", str, "header")

_views: dict[str, type[APIView]] = {}  # by address, in the order of their declaration


class OpenView(APIView):
    """The `base` of a call that needs no login, since the secret in its address is the permission."""

    authentication_classes = ()
    permission_classes = ()


def endpoint(
    method: Method,
    address: str,
    status: int = 200,
    *,
    returns: Any = None,
    base: type[APIView] = APIView,
    fixed: Mapping[str, str] | None = None,
    **description: Any,
) -> Decorator:
    """Serves a function at an address under /api/v1/. Its module must be listed in `project/urls.py`.

    The function is given, by name, the URL's parts, the `fixed` arguments, and whichever of these it
    declares: `actor` (who is calling), `request`, `query` (a Query) and `body` (a Body, or any Json).
    It returns a Reply, None, or a response of its own, whose shape `returns` then describes.
    `base` sets the address's authentication and parsers. Further keywords go to `extend_schema`.
    """

    def decorate(function: _Function) -> _Function:
        hints = get_type_hints(function)
        body, query = hints.get("body"), hints.get("query")
        shaped = _is_shape(body)

        @wraps(function)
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
            result = function(**arguments, **fixed or {})
            return result if isinstance(result, HttpResponseBase) else Response(result, status)

        reply = hints["return"] if _is_shape(hints["return"]) else returns
        description.setdefault("request", body if shaped else body and {"application/json": {}})
        description["parameters"] = [*_parameters(query), *description.get("parameters", [])]
        description.setdefault("responses", {status: reply, ("default", MEDIA_TYPE): ProblemDocument})
        view = _views.setdefault(address, type(function.__name__, (base,), {}))
        if view.__base__ is not base or hasattr(view, method.lower()):
            raise ImproperlyConfigured(f"{method} {address} is declared twice, or with another `base`.")
        setattr(view, method.lower(), extend_schema(**description)(handle))
        return function

    return decorate


def routes_of(modules: Iterable[str]) -> list[URLPattern]:
    for module in modules:
        import_module(module)
    return [path(address, view.as_view()) for address, view in _views.items()]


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
