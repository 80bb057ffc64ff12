"""Declaring a tool that only works out a value. The interpreter calls it, in dry runs too."""

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.definition import WHOLE
from flowstudio.language.form_schema import schema_of
from flowstudio.language.values import Json, JsonObject, is_number, json_type
from flowstudio.tools.declaration import Input, Tool, read_input

NUMBER: JsonObject = {"type": "number"}
TEXT: JsonObject = {"type": "string"}
DATE: JsonObject = {"type": "string", "format": "date"}


def _number(value: object) -> object:
    if not is_number(value):
        raise ValueError(f"must be a number, but is {json_type(value)}")
    return value


Exact = Annotated[int | Decimal, PlainValidator(_number), WithJsonSchema(NUMBER)]
Whole = Annotated[int, WHOLE]
Locale = Literal["en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "it-IT", "nl-NL", "pt-BR"]


def choice(title: str, description: str, labels: dict[str, str], default: Any = ...) -> Any:
    return Field(default, title=title, description=description, json_schema_extra={"labels": {**labels}})


def pure_tool(
    *,
    name: str,
    title: str,
    description: str,
    takes: type[Input],
    gives: JsonObject,
    work: Callable[[Input], Json],
    gives_type_of: str | None = None,
    keeps_currency_of: Callable[[JsonObject], list[tuple[str, ...]]] | None = None,
) -> Tool:
    """`gives` is the result's JSON Schema."""
    return Tool(
        ToolSignature(
            name=name,
            title=title,
            description=description,
            input_schema=schema_of(takes),
            output_schema=gives,
            gives_type_of=gives_type_of,
            keeps_currency_of=keeps_currency_of,
            pure=lambda given: work(read_input(takes, given)),
            repeatable=lambda _given: True,
        )
    )


def locale_field() -> Any:
    labels = {
        "en-US": "United States: 1,200.50 and 12/31/2026",
        "en-GB": "United Kingdom: 1,200.50 and 31/12/2026",
        "de-DE": "Germany: 1.200,50 and 31.12.2026",
        "fr-FR": "France: 1 200,50 and 31/12/2026",
        "es-ES": "Spain: 1.200,50 and 31/12/2026",
        "it-IT": "Italy: 1.200,50 and 31/12/2026",
        "nl-NL": "Netherlands: 1.200,50 and 31-12-2026",
        "pt-BR": "Brazil: 1.200,50 and 31/12/2026",
    }
    return choice("Country's formats", "How numbers and dates are written.", labels, None)
