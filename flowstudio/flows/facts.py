"""A value that a card shows, in a run or in a test."""

from pydantic import Field

from flowstudio.language.fields import FieldType
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Reply


class PreviousValue(Reply):
    value: Json


class Fact(Reply):
    path: str
    label: str
    value: Json
    type: FieldType | None
    currency: str | None
    items: JsonObject | None
    fields: list[JsonObject] | None
    by_ai: bool = False  # only an agent or a team can have written it
    by_default: bool = False  # it is the answer that a deadline gave
    is_details: bool = False  # it is the whole of what a checkpoint's `detailsTo` got
    # Only where it changed when the request was corrected.
    previous: PreviousValue | None = Field(default=None, exclude_if=lambda previous: previous is None)
