"""What a form's rules need from outside the form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.moments import from_ms
from flowstudio.language.values import JsonObject


@dataclass(frozen=True, kw_only=True, slots=True)
class FormContext:
    tools: Mapping[str, ToolSignature] = field(default_factory=dict)
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    holidays: tuple[str, ...] = ()
    now: int | None = None  # None in a saved test, which must not start to fail as the days pass
    outside: JsonObject = field(default_factory=dict)  # the values of `form_rules.paths_outside`, by path

    @property
    def today(self) -> str | None:
        return None if self.now is None else from_ms(self.now).astimezone(self.zone).date().isoformat()


NO_CONTEXT = FormContext()
