"""For each kind of step: what it reads, and the type of its result."""

from collections.abc import Mapping
from typing import NamedTuple

from flowstudio.language.catalog import CHANGE_VALUE, ToolSignature
from flowstudio.language.checker import results
from flowstudio.language.checker.comparisons import check_condition, covers_everything
from flowstudio.language.checker.dataflow import GAPS
from flowstudio.language.checker.defaults import check_default_answers, check_defaults
from flowstudio.language.checker.forms import FormTools, check_form, refuse_rules
from flowstudio.language.checker.guards import proven_by
from flowstudio.language.checker.inputs import InputCheck
from flowstudio.language.checker.lookup import Value
from flowstudio.language.checker.outline import as_object
from flowstudio.language.checker.reading import EMPTY_BY_DESIGN, Reading
from flowstudio.language.checker.row_tools import check_row_tool
from flowstudio.language.checker.tool_inputs import check_tool_inputs
from flowstudio.language.checker.tool_types import input_type, output_type
from flowstudio.language.checker.value_types import (
    ANY,
    ANY_OBJECT,
    TEXT,
    Member,
    ValueType,
    object_of,
    of_literal,
)
from flowstudio.language.fields import NamedField
from flowstudio.language.paths import Path
from flowstudio.language.steps import (
    AgentStep,
    BranchStep,
    CheckpointStep,
    MapStep,
    Step,
    SubflowStep,
    TeamStep,
    ToolStep,
    WaitStep,
)


class Interface(NamedTuple):
    """A flow as those that call it see it."""

    input: ValueType = ANY_OBJECT
    result: ValueType = ANY
    may_give_null: bool = False
    reads_tables: bool = False  # in its start form


class StepReads:
    def __init__(self, tools: Mapping[str, ToolSignature], flows: Mapping[str, Interface]) -> None:
        self._tools = tools
        self._flows = flows
        self.form_tools = FormTools(tools, self._tool)
        # By step, and under None the start form: the fields, with the currencies that were worked out.
        self.forms: dict[str | None, list[NamedField]] = {}
        self._tool_types: dict[str, tuple[ValueType, ValueType | None]] = {}

    def result_of(self, step: Step, reading: Reading) -> ValueType:
        """For the steps that have no body and are not `done`."""
        match step:
            case ToolStep() if step.tool == CHANGE_VALUE:
                return _change(step, reading)
            case ToolStep():
                return self._tool(step, reading)
            case BranchStep():
                _branch(step, reading)
            case CheckpointStep():
                choice = _checkpoint(step, reading)
                if step.fields:
                    fields = check_form(step.fields, "/fields", reading, self.form_tools, choice)
                    if fields is not step.fields:
                        self.forms[step.name] = fields
                        step = step.model_copy(update={"fields": fields})
                return results.answer(step, choice)
            case SubflowStep():
                called = self._flows.get(step.flow_id, Interface())
                InputCheck(reading, coerces=True).check(step.input, called.input, "/input")
                if called.reads_tables:
                    complaint = (
                        "runs a flow whose start form reads a table, which only a start by hand or by a "
                        "trigger can do. In that flow, use “Look up a row” instead."
                    )
                    reading.report("invalid", "/flowId", complaint)
                return called.result
            case AgentStep() | TeamStep():
                return _model(step, reading)
            case WaitStep():
                reading.text(step.for_signal, "/forSignal")
                if step.for_signal is not None and not step.for_signal.strip():
                    reading.report("bad-template", "/forSignal", "waits for a signal, but does not name one.")
                if step.until is not None:
                    _expect(reading.path(step.until, "/until"), ("date",), "/until", reading, "a date")
        return ANY

    def _tool(self, step: ToolStep, reading: Reading) -> ValueType:
        if step.tool not in self._tools:
            reading.template(step.input, "/input")
            return ANY
        tool = self._tools[step.tool]
        if step.tool not in self._tool_types:
            returned = None if tool.output_schema is None else output_type(tool.output_schema)
            self._tool_types[step.tool] = input_type(tool.input_schema), returned
        taken, returned = self._tool_types[step.tool]
        if tool.name == "rows.find" and type(as_object(step.input).get("where")) is dict:
            taken = object_of(
                part._replace(type=ANY) if part.name == "where" else part for part in taken.members
            )
        if returned or taken.members or type(step.input) is not dict:
            InputCheck(reading, coerces=False).check(step.input, taken, "/input")
        if tool.tables is not None and (row := check_row_tool(tool.name, step.input, tool.tables, reading)):
            return row
        for key in tool.written_out:
            if not isinstance(step.input, dict) or "{{" in str(step.input.get(key)):
                at = f"/input/{key}" if isinstance(step.input, dict) else "/input"
                complaint = (
                    f"puts a value straight into its {key}. Write :name there, and give the value apart."
                )
                reading.report("bad-input", at, complaint)
        inputs = check_tool_inputs(tool.input_schema, as_object(step.input), reading)
        if (key := tool.gives_type_of or "") and isinstance(step.input, dict):
            return reading.template(step.input.get(key), f"/input/{key}")
        if inputs and tool.output_schema:
            returned = output_type(tool.output_schema, inputs)
        if tool.keeps_currency_of and returned and isinstance(step.input, dict):
            given = reading.template(step.input, "/input")
            found = {_currency_at(given, keys) for keys in tool.keeps_currency_of(step.input)} - {None}
            return returned._replace(currency=found.pop() if len(found) == 1 else None)
        return returned or reading.template(step.input, "/input")


def _change(step: ToolStep, reading: Reading) -> ValueType:
    if step.assign_to is None:
        reading.report("bad-input", "/assignTo", "does not say which value it changes. Choose one.")
        return ANY
    old = reading.read(Path((step.assign_to,)), "/assignTo", GAPS)
    place = Member("value", old.type, label="New value")
    InputCheck(reading, coerces=False).check(step.input, object_of([place]), "/input")
    new = reading.template(as_object(step.input).get("value"), "/input/value")
    if None not in (new.currency, old.type.currency) and new.currency != old.type.currency:
        complaint = (
            f"puts an amount in {new.currency} in the place of {old.title}, which is in {old.type.currency}."
        )
        reading.report("bad-input", "/input/value", complaint)
    return old.type


def _currency_at(type: ValueType, keys: tuple[str, ...]) -> str | None:
    """A list stands for its items."""
    for key in keys:
        type = member.type if (member := (type.items or type).member(key)) else ANY
    return (type.items or type).currency


def item_of(step: MapStep, reading: Reading) -> ValueType:
    if not isinstance(step.over, str):
        return of_literal(step.over).items or ANY
    over = reading.path(step.over, "/over")
    _expect(over, ("list",), "/over", reading, "a list")
    return over.type.items or ANY


def _branch(step: BranchStep, reading: Reading) -> None:
    if step.otherwise is None and not covers_everything(step, reading):
        reading.report("no-otherwise", "/otherwise", "has no “otherwise”, so it fails when no case fits.")
    for number, case in enumerate(step.cases):
        check_condition(case, f"/cases/{number}", reading)
        if case.when is not None:
            reading.knowing(proven_by(case, True)).text(case.when, f"/cases/{number}/when")
        else:
            reading = reading.knowing(proven_by(case, False))


def _checkpoint(step: CheckpointStep, reading: Reading) -> ValueType | None:
    """Gives the type of the chosen option, if there is a choice."""
    reading.text(step.question, "/question")
    reading.paths(step.reads, "/reads", EMPTY_BY_DESIGN)
    check_defaults(step.fields, "/fields", reading, filled=True)
    for place, assignees in step.all_assignees.items():
        for at, path, kinds, wanted in (
            (f"{place}/from", assignees.from_, ("person", "text", "choice", "list"), "a person"),
            (f"{place}/guest", assignees.guest, ("person", "text", "choice"), "an email address"),
        ):
            if path is not None:
                _expect(reading.path(path, at), kinds, at, reading, wanted)
    listed = ANY
    if step.options_from is not None:
        value = reading.path(step.options_from, "/optionsFrom")
        _expect(value, ("list",), "/optionsFrom", reading, "a list")
        listed = value.type
    choice = results.offered(step, listed)
    check_default_answers(step, choice, reading)
    return choice


def _model(step: AgentStep | TeamStep, reading: Reading) -> ValueType:
    reading.text(step.prompt, "/prompt")
    for number, value in enumerate(reading.paths(step.attachments, "/attachments", EMPTY_BY_DESIGN)):
        file = value._replace(type=value.type.items or value.type)
        _expect(file, ("file",), f"/attachments/{number}", reading, "a file")
    if isinstance(step, TeamStep):
        return TEXT
    reading.text(step.instructions, "/instructions")
    reading.paths(step.reads, "/reads", EMPTY_BY_DESIGN)
    check_defaults(step.output, "/output", reading, filled=False)
    refuse_rules(step.output, "/output", reading)
    if step.agent_from is not None:
        named = reading.path(step.agent_from, "/agentFrom")
        _expect(named, ("text", "choice"), "/agentFrom", reading, "the name of an agent")
    return results.agent_result(step)


def _expect(value: Value, kinds: tuple[str, ...], at: str, reading: Reading, wanted: str) -> None:
    if value.type.kind not in ("any", *kinds):
        reading.report("type-mismatch", at, f"needs {wanted} here, but {value.title} is {value.type.words}.")
