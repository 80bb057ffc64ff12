"""Approval rules: their shape, which calls they hold for, and when they apply.

The proof and the check before each call both go by these definitions.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, Self, TypeAlias

from pydantic import AfterValidator, Field, model_validator

from flowstudio.language import limits
from flowstudio.language.conditions import Condition, ConditionEvaluator
from flowstudio.language.definition import WHOLE, Definition, Name, PathText
from flowstudio.language.paths import parse_path, reader, value_at
from flowstudio.language.values import Json, is_absent, json_type

if TYPE_CHECKING:
    from flowstudio.language.catalog import ToolSignature

# A hold changes nothing until it is kept, so `rows.keep` is judged instead, on the input of each hold.
ROW_CHANGES = frozenset({"rows.save", "rows.add", "rows.delete"})
MESSAGES = ("email.send", "chat.send")  # they tell people something, and change no record

_Names = Annotated[list[Name], Field(max_length=limits.MAX_RULE_PARTS)]


class Approvers(Definition):
    """Anyone of these."""

    users: _Names | None = Field(None, title="list of people")
    groups: _Names | None = Field(None, title="list of groups")
    manager: bool = Field(False, title="requester’s manager")

    @model_validator(mode="after")
    def _names_somebody(self) -> Self:
        if not (self.users or self.groups or self.manager):
            raise ValueError("must name a person, a group or the requester’s manager")
        return self


class Rule(Definition):
    name: Name
    when: Condition | None = Field(None, title="condition")
    approvers: Approvers | None = Field(None, title="list of who may approve")
    count: Annotated[int, Field(ge=1, le=limits.MAX_RULE_COUNT), WHOLE] = Field(1, title="number of people")
    shown: Annotated[list[PathText], Field(max_length=limits.MAX_RULE_PARTS)] = Field(
        default_factory=list, title="list of values that the card shows"
    )

    @model_validator(mode="after")
    def _reads_the_call(self) -> Self:
        compared = comparisons_in(self.when) if self.when else []
        if len(compared) > limits.MAX_RULE_PARTS:
            raise ValueError(f"may make at most {limits.MAX_RULE_PARTS} comparisons")
        sides = (side for part in compared for side in (part.path, part.value_path) if side is not None)
        for text in (*self.shown, *sides):
            if (path := parse_path(text)) is None or path.in_run:
                raise ValueError(f"looks at “{text[:80]}”, which is not a part of a call")
        return self

    def applies(self, given: Json, zone: tzinfo = UTC) -> bool:
        """To a call with this input. Only a condition that is plainly false lets a call off."""
        if self.when is None:
            return True
        if type(given) is dict and "method" in given:
            given = given | {"method": normal_method(given["method"])}
        return verdict(self.when, given, zone) is not False


def _distinct_names(rules: list[Rule]) -> list[Rule]:
    if len({rule.name for rule in rules}) < len(rules):
        raise ValueError("must not have two rules with the same name")
    return rules


RuleList = Annotated[list[Rule], Field(max_length=limits.MAX_RULES), AfterValidator(_distinct_names)]


class Target(NamedTuple):
    """What has rules."""

    kind: Literal["connection", "table"]
    name: str  # a table's id


Rules: TypeAlias = Mapping[Target, Sequence[Rule]]


def comparisons_in(condition: Condition) -> list[Condition]:
    parts = condition.all or condition.any
    return [found for part in parts for found in comparisons_in(part)] if parts else [condition]


def normal_method(method: Json) -> Json:
    """A web request's method, as it is sent."""
    return method.strip().upper() if isinstance(method, str) else method


def verdict(condition: Condition, given: Json, zone: tzinfo) -> bool | None:
    """None where it cannot be worked out, as when a side is missing or the two are of different types."""
    if parts := condition.all or condition.any:
        verdicts = {verdict(part, given, zone) for part in parts}
        deciding = condition.any is not None
        return deciding if deciding in verdicts else None if None in verdicts else not deciding
    read = reader(given)
    evaluator = ConditionEvaluator(read, zone, strict=False)
    holds = evaluator.holds(condition)
    if condition.operator in ("exists", "absent"):
        return holds
    left = value_at(condition.path or "", read)
    right = condition.value if condition.value_path is None else value_at(condition.value_path, read)
    if evaluator.notices or is_absent(left) or is_absent(right):
        return None
    if condition.operator == "contains":
        return holds if type(left) in (str, list) else None
    return holds if json_type(left) == json_type(right) else None


def target_keys(tool: "ToolSignature") -> dict[str, Literal["connection", "table"]]:
    """The keys of a tool's input that name what its calls go to."""
    if tool.name in ROW_CHANGES:
        return {"table": "table"}
    settings = tool.input_schema.get("properties", {}) if tool.connection is None else {}
    return {key: "connection" for key, schema in settings.items() if schema.get("format") == "connection"}


def only_reads(tool: "ToolSignature", given: Json) -> bool:
    """A plug-in's call may be repeatable because it sends its key, so that says nothing of it."""
    return tool.pure is not None or (
        not tool.is_plugin and tool.name not in ROW_CHANGES and tool.repeatable(given)
    )


def targets_of(tool: "ToolSignature", given: Json) -> list[Target]:
    """Whose rules hold for this call."""
    if only_reads(tool, given):
        return []
    if tool.connection is not None:
        return [Target("connection", tool.connection)]
    named = ((kind, given.get(key)) for key, kind in target_keys(tool).items()) if type(given) is dict else ()
    return [Target(kind, name) for kind, name in named if type(name) is str]
