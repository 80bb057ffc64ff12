"""The one format of dry runs, saved tests and scenario files."""

from typing import Literal, Self

from pydantic import Field, model_validator

from flowstudio.language.definition import Definition
from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject, is_number


class Scripted(Definition):
    """The result of one visit. With neither `error` nor `timeout` it is `value`, which may be null."""

    value: Json = None
    error: str | None = None
    kind: ErrorKind = "step-failed"
    timeout: bool = False
    cost_minor_units: Json = 0

    @model_validator(mode="after")
    def _is_one_result(self) -> Self:
        if (self.value is not None) + (self.error is not None) + self.timeout > 1:
            raise ValueError("must be only one of a value, an error or a timeout")
        if not is_number(self.cost_minor_units):
            raise ValueError("must give its cost as a number")
        return self


ResultKey = Literal["name", "status", "outcome", "output", "errorKind", "state", "spend", "effects", "faults"]


class Scenario(Definition):
    name: str = ""
    flow: Json
    flows: JsonObject = Field(default_factory=dict)
    input: Json = Field(default_factory=dict)
    outcomes: dict[str, list[Scripted]] = Field(default_factory=dict)
    expect: dict[ResultKey, Json] = Field(default_factory=dict)
