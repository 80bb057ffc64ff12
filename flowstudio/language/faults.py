"""What is wrong with a flow, or with what was sent to one."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from flowstudio.language.values import JsonObject

ErrorCode = Literal[
    "invalid",
    "duplicate-name",
    "unknown-step",
    "unknown-tool",
    "unknown-agent",
    "unknown-team",
    "unknown-flow",
    "unknown-table",
    "table-not-allowed",
    "unknown-value",
    "type-mismatch",
    "unknown-option",
    "bad-template",
    "bad-input",
    "conflict",
    "unapproved",
    "sent-back-after-change",
]
WarningCode = Literal[
    "unreachable",
    "maybe-missing",
    "no-otherwise",
    "endless",
    "over-budget",
    "likely-mistake",
    "hold-not-kept",
    "unknown-connection",
    "understaffed",
    "needs-mail",
    "self-approval",
    "unverified-sender",
]


class Breach(BaseModel):
    """One route on which a call is made without the approval that a rule asks for."""

    model_config = ConfigDict(frozen=True)

    rule: str
    route: list[str]  # this flow's steps, in the order taken, up to the call or the step that runs it
    input: JsonObject  # with `outcomes`, a scenario that takes the route
    outcomes: dict[str, list[JsonObject]]


class Fault(BaseModel):
    model_config = ConfigDict(frozen=True)

    code: ErrorCode | WarningCode
    severity: Literal["error", "warning"]
    step: str | None = None
    at: str  # a JSON Pointer
    message: str
    breach: Breach | None = Field(default=None, exclude_if=lambda breach: breach is None)


def severity_of(code: ErrorCode | WarningCode) -> Literal["error", "warning"]:
    return "warning" if code in get_args(WarningCode) else "error"


def fault(code: ErrorCode | WarningCode, at: str, message: str, step: str | None = None) -> Fault:
    return Fault(code=code, severity=severity_of(code), step=step, at=at, message=message)


def pointer(*keys: str | int) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


class FaultsError(ValueError):
    def __init__(self, faults: list[Fault]) -> None:
        super().__init__(" ".join(cause.message for cause in faults))
        self.faults = faults
