"""What a flow may refer to: tools, other flows, agents and teams."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from flowstudio.language.agents import Agent, Team
from flowstudio.language.moments import current_holidays, current_zone
from flowstudio.language.rules import Rules
from flowstudio.language.tables import TableDefinition
from flowstudio.language.values import Json, JsonObject

CHANGE_VALUE = "data.change"  # the tool whose result takes the place, and the type, of an existing value
MAKE_DOCUMENT = "document.make"  # the interpreter tells it who approved
SEND_EMAIL = "email.send"  # the interpreter tells it which passages a model wrote


def _never(_input: Json) -> bool:
    return False


def _no_groups(_person: str) -> Collection[str]:
    return ()


def _undeclared(_setting: str, _column: str) -> bool:
    return False


# For the pure tool at work: whether the flow declares this column for the list in this setting.
declares_column: ContextVar[Callable[[str, str], bool]] = ContextVar("declares_column", default=_undeclared)


@dataclass(frozen=True, kw_only=True)
class ToolSignature:
    """The one declaration that the checker, the interpreter, the editor's forms and agents read."""

    name: str
    title: str
    description: str
    input_schema: JsonObject  # JSON Schema
    output_schema: JsonObject | None  # None: the result has the type of the input
    connection: str | None = None  # that an imported tool belongs to
    gives_type_of: str | None = None  # the result has the type of this one key of the input
    # Given the input as written: the paths into it whose currency, if they share one, the result is in.
    keeps_currency_of: Callable[[JsonObject], list[tuple[str, ...]]] | None = None
    # Keys of the input that must be written out in the flow, so that no value can become part of them.
    written_out: tuple[str, ...] = ()
    # Keys of the input that hold a web address, inside which values are escaped.
    addresses: tuple[str, ...] = ()
    # People read some of its input. See `readable.py`.
    is_read_by_people: bool = False
    # Given the input as written: each key of it that its author can hardly have meant, with advice.
    warnings: Callable[[JsonObject], Iterable[tuple[str, str]]] = lambda _input: ()
    # A pure tool is this function, and the interpreter calls it. It refuses by raising StepError.
    pure: Callable[[Json], Json] | None = None
    # Its work is in the run's own database, and is committed with its step. See `runs.handlers`.
    transactional: bool = False
    # For a tool that works on tables: the workspace's, by id. Where they are not known, none is checked.
    tables: Mapping[str, TableDefinition] | None = None
    # Whether a call with this input may be sent twice.
    repeatable: Callable[[Json], bool] = _never
    is_plugin: bool = False  # the registry sets it

    def compute(
        self,
        given: Json,
        zone: ZoneInfo,
        declares: Callable[[str, str], bool] = _undeclared,
        holidays: tuple[str, ...] = (),
    ) -> Json:
        """Calls a pure tool, which reads `current_zone` and `current_holidays`."""
        assert self.pure is not None
        token = current_zone.set(zone)  # `using_zone` would cost a sixth of a pure step
        columns_token = declares_column.set(declares)
        holidays_token = current_holidays.set(holidays)
        try:
            return self.pure(given)
        finally:
            current_holidays.reset(holidays_token)
            declares_column.reset(columns_token)
            current_zone.reset(token)


@dataclass(frozen=True, kw_only=True)
class Catalog:
    tools: Mapping[str, ToolSignature] = field(default_factory=dict)
    flows: Mapping[str, Json] = field(default_factory=dict)  # definitions, by id
    agents: Mapping[str, Agent] = field(default_factory=dict)
    teams: Mapping[str, Team] = field(default_factory=dict)
    rules: Rules = field(default_factory=dict)
    # The ids of the flows that only other flows may start. Their callers are held to the rules instead.
    called_only: Collection[str] = ()
    # The groups of the person with this name or address, for a card that names people.
    groups_of: Callable[[str], Collection[str]] = _no_groups

    @property
    def tables(self) -> Mapping[str, TableDefinition] | None:
        """They travel with the tools, so that whatever is given a workspace's tools knows its tables."""
        tool = self.tools.get("rows.get")
        return tool.tables if tool else None
