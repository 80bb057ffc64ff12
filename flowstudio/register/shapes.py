"""What the register's API takes and gives."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field, WithJsonSchema

from flowstudio.engine.core.events import SentBack, Status
from flowstudio.files.tables.writing import Format
from flowstudio.language import codec
from flowstudio.language.values import Json, JsonObject
from flowstudio.register.limits import MAX_FILTERS, MAX_PICKS
from flowstudio.register.querying import Filter, Period
from flowstudio.register.sources import ColumnType
from flowstudio.runs.shapes import Waiting
from flowstudio.web.bodies import Body, ExactNumber, Name, Query, Reply, Search, Text
from flowstudio.web.paging import PageQuery


def _read_json(text: object) -> Json:
    try:
        return codec.read(text) if isinstance(text, str) else text
    except ValueError:
        raise ValueError("must be a list in JSON") from None


_AS_JSON = (BeforeValidator(_read_json), WithJsonSchema({"type": "string"}))


class Selection(Query):
    q: Search = ""
    status: Literal["running", "waiting", "completed", "failed", "cancelled", "sent-back"] | None = None
    filter: Annotated[list[Filter], Field(max_length=MAX_FILTERS), *_AS_JSON] = []


class SortedSelection(Selection):
    sort: Text = "-$number"


class RegisterQuery(SortedSelection, PageQuery):
    pass


class ExportQuery(SortedSelection):
    format: Format = "xlsx"
    hide: Annotated[list[Text], *_AS_JSON] = []


class GroupsQuery(Selection):
    group_by: Text
    period: Period = "month"


class ViewQuery(ExportQuery):
    """All that a saved view may hold."""

    group_by: Text | None = None
    period: Period = "month"


class RegisterColumn(Reply):
    key: str
    place: list[str]  # where a result's `values` have it
    label: str
    type: ColumnType
    currency: str | None
    options: list[str]
    built_in: bool
    former: bool  # only other versions than the published one have it


class RegisterRow(Reply):
    number: int
    run_id: UUID  # its newest run
    status: Status
    values: JsonObject
    title: str
    requester: str
    sent_at: str
    ended_at: str | None
    outcome: str | None
    sent_back: SentBack | None
    erased: bool
    waiting_for: list[Waiting]


class RegisterPage(Reply):
    results: list[RegisterRow]
    next: str | None
    totals: dict[str, ExactNumber]  # by each number column's key, over all that match
    count: int
    erased: int  # how many of those have no values any more
    columns: list[RegisterColumn]


class RegisterGroup(Reply):
    value: Json
    count: int
    totals: dict[str, ExactNumber]


class RegisterGroups(Reply):
    results: list[RegisterGroup]
    more: bool  # there are further groups, smaller or earlier ones


class OfferedValue(Reply):
    path: str
    label: str


class RegisterValues(Reply):
    picked: list[str]
    offered: list[OfferedValue]


class ValueChoice(Body):
    picked: list[Text] = Field(max_length=MAX_PICKS)


class NewView(Body):
    name: Name
    query: dict[Literal["q", "status", "filter", "sort", "hide", "groupBy", "period", "chart"], Text]
    shared: bool = False


class RegisterView(Reply):
    id: UUID
    name: str
    owner: str
    shared: bool
    query: dict[str, str]
