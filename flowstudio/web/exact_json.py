"""Django REST framework on the language's codec, so that numbers keep their digits."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from pydantic import BaseModel
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from flowstudio.language import codec
from flowstudio.language.values import Json
from flowstudio.web.limits import MAX_JSON_BYTES, MEGABYTE
from flowstudio.web.problems import Problem


def read_json(stream: IO[bytes]) -> Json:
    data = stream.read(MAX_JSON_BYTES + 1)
    if len(data) > MAX_JSON_BYTES:
        raise Problem(413, f"The request is larger than the limit of {MAX_JSON_BYTES // MEGABYTE} MB.")
    return parse_json(data)


def parse_json(data: str | bytes) -> Json:
    try:
        return codec.read(data)
    except codec.UnreadableJsonError as error:
        raise Problem(400, str(error)) from None


class ExactJsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Json:
        if (parser_context or {})["request"].META.get("HTTP_CONTENT_ENCODING", "identity") != "identity":
            raise Problem(415, "Send the body as it is, with no Content-Encoding.")
        return read_json(stream)


class ExactJsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if data is None:
            return b""
        return codec.dumps(data.model_dump(by_alias=True) if isinstance(data, BaseModel) else data).encode()


class AlwaysJson(DefaultContentNegotiation):
    """There is one format, so a download link or an odd Accept header is never refused."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
