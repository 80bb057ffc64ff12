from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field, StringConstraints

from flowstudio.engine.core.events import Status
from flowstudio.language.paths import parse_path
from flowstudio.language.values import JsonObject
from flowstudio.runs.held_replies import MAX_WAIT_SECONDS
from flowstudio.triggers.cron import read_cron
from flowstudio.triggers.models import Kind
from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.workspaces.preferences import Zone

MAX_CRON_LENGTH = 500
SETTINGS_OF = {
    "webhook": {"signing_secret", "key_header", "key_field", "wait_seconds"},
    "schedule": {"cron", "timezone", "input", "locale"},
    "form": set(),
}


def _header(name: str) -> str:
    if not (name.isascii() and name.replace("-", "").isalnum()):
        raise ValueError("must be a header's name, of letters, digits and hyphens")
    return name


def _field(path: str) -> str:
    if parse_path(path) is None:
        raise ValueError("must name a value in what is sent, such as id or order.number")
    return path


Cron = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_CRON_LENGTH), AfterValidator(read_cron)
]
_Secret = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1_000)]


class TriggerSettings(Body):
    signing_secret: _Secret | None = None
    key_header: Annotated[Name, AfterValidator(_header)] | None = None
    key_field: Annotated[Name, AfterValidator(_field)] | None = None
    wait_seconds: int | None = Field(default=None, ge=0, le=MAX_WAIT_SECONDS)
    cron: Cron | None = None
    timezone: Zone | None = None
    input: JsonObject | None = None
    locale: Name | None = None


class NewTrigger(TriggerSettings):
    kind: Kind


class TriggerChange(TriggerSettings):
    """What is left out stays as it is, and null takes a setting away."""

    paused: bool | None = None


class WebhookDetail(Reply):
    signed: bool
    key_header: str | None
    key_field: str | None
    wait_seconds: int


class ScheduleDetail(Reply):
    cron: str
    timezone: str
    input: JsonObject
    words: str
    next_at: str | None


class LastFiring(Reply):
    at: str
    run_id: UUID
    status: Status


class LastRefusal(Reply):
    at: str
    reason: str
    count: int  # since the trigger was made


class TriggerDetail(Reply):
    id: UUID
    kind: Kind
    flow_id: str
    paused: bool
    set_up_by: str
    created_at: str
    url: str | None  # a webhook's is shown only to the person who set it up
    obstacle: str | None  # why it could not start a run now
    warnings: list[str]
    webhook: WebhookDetail | None
    schedule: ScheduleDetail | None
    last_firing: LastFiring | None
    last_refusal: LastRefusal | None


class UpcomingTimes(Reply):
    times: list[str]


class SchedulePreview(UpcomingTimes):
    words: str


class FormReceipt(Reply):
    message: str | None
