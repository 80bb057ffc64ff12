"""What a form's rules need from outside the form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from zoneinfo import ZoneInfo

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.fields import LookUp, TableChoices
from flowstudio.language.moments import from_ms
from flowstudio.language.values import Json, JsonObject


class TableError(ValueError):
    """The table cannot be read. Its message completes a sentence that starts with the field's label."""


class TableOption(NamedTuple):
    value: str
    details: list[str]


class FormTables(Protocol):
    """The tables as one form may read them. Each method can raise TableError."""

    def choose(self, choices: TableChoices, value: Json) -> str | None:
        """The key as its row spells it, or None if no such row is offered."""

    def options(self, choices: TableChoices, words: str) -> list[TableOption]:
        """The first that have all the words."""

    def look_up(self, look_up: LookUp, key: Json) -> Json:
        """None if there is no such row, or the cell is empty."""


@dataclass(frozen=True, kw_only=True, slots=True)
class FormContext:
    tools: Mapping[str, ToolSignature] = field(default_factory=dict)
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    holidays: tuple[str, ...] = ()
    now: int | None = None  # None in a saved test, which must not start to fail as the days pass
    outside: JsonObject = field(default_factory=dict)  # the values of `form_rules.paths_outside`, by path
    tables: FormTables | None = None  # None in a test or a replay, which take those values as they are given

    @property
    def today(self) -> str | None:
        return None if self.now is None else from_ms(self.now).astimezone(self.zone).date().isoformat()


NO_CONTEXT = FormContext()
