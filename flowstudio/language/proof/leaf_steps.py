"""The operations of the steps that hold no other steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from flowstudio.language.catalog import CHANGE_VALUE, Catalog, ToolSignature
from flowstudio.language.paths import Path
from flowstudio.language.proof import audiences, facts
from flowstudio.language.proof.context import Context, FlowCall, Variables
from flowstudio.language.proof.domains import ANYTHING, Domain, of_fields, of_schema
from flowstudio.language.proof.program import (
    Approve,
    Ask,
    Assign,
    Assume,
    Call,
    Card,
    Delivery,
    Event,
    Place,
    Point,
)
from flowstudio.language.proof.terms import (
    NOTHING,
    Constant,
    Group,
    Keys,
    Read,
    Source,
    Term,
    Text,
    constant,
    group,
    part_of,
)
from flowstudio.language.rules import normal_method, only_reads, target_keys
from flowstudio.language.steps import (
    AgentStep,
    BranchStep,
    CheckpointStep,
    DoneStep,
    Step,
    TeamStep,
    ToolStep,
)
from flowstudio.language.tables import HOLD, KEEP
from flowstudio.language.templates import parse_template, spell
from flowstudio.language.values import Json, same


class _Hold(NamedTuple):
    place: Place
    table: Term
    variable: int | None  # has the step's input while it is held. None where no one variable can tell


class LeafSteps:
    def __init__(
        self, catalog: Catalog, variables: Variables, approving: Mapping[Keys, Sequence[Json]]
    ) -> None:
        self._catalog = catalog
        self._variables = variables
        self._approving = approving
        self._holds: list[_Hold] = []
        self._held: dict[object, int] = {}  # the variable for each input of a hold
        self._keeps: list[tuple[Call, Assign]] = []

    def work(
        self,
        step: Step,
        place: Place,
        context: Context,
        point: Point,
        following: Point | None,
        failed: Point | None,
    ) -> None:
        if isinstance(step, CheckpointStep):
            for answered in self._checkpoint(step, place, context.flow, point, failed):
                answered.lead_to(following)
        elif isinstance(step, ToolStep) and step.tool in self._catalog.tools:
            self._tool(step, place, context, point, failed).lead_to(following)
        else:
            if isinstance(step, AgentStep | TeamStep):
                point = self._agent(step, place, context, point)
            point.lead_to(failed)
            fields = step.output if isinstance(step, AgentStep) else None
            result = ANYTHING if fields is None else of_fields(fields, entered=False)
            point.then(
                context.flow.assign(step.assign_to, place, result), Event(place, "result", result)
            ).lead_to(following)

    def branch(
        self, step: BranchStep, place: Place, flow: FlowCall, point: Point, links: Mapping[str | None, Point]
    ) -> None:
        for case in step.cases:
            holds, point = (
                point.then(flow.assume(case, holds=True)),
                point.then(flow.assume(case, holds=False)),
            )
            if case.when is not None:
                point = point.then()
                holds.then(None, Event(place, "result", Domain("choice", options=[False]))).lead_to(point)
                holds = holds.then(None, Event(place, "result", Domain("choice", options=[True])))
            holds.lead_to(links.get(case.next))
        point.lead_to(links.get(step.otherwise) if step.otherwise else None)

    def done(self, step: DoneStep, place: Place, context: Context, point: Point) -> None:
        if place.node.block.owner is None and not place.callers:
            point = point.then(
                Call(place, [Delivery("other", constant(step.outcome), NOTHING)], kind="ending")
            )
        point.lead_to(context.ending(constant(step.outcome), context.flow.copy(step.output)))

    def _tool(
        self, step: ToolStep, place: Place, context: Context, point: Point, failed: Point | None
    ) -> Point:
        flow, tool = context.flow, self._catalog.tools[step.tool]
        if tool.name in ("data.set", CHANGE_VALUE):
            point.may_lead_to(failed)
            copied = part_of(flow.copy(step.input), ("value",) if tool.name == CHANGE_VALUE else ())
            return point.then(Assign([(flow.variable(step.assign_to), copied)] if step.assign_to else []))
        if tool.name == HOLD:
            point.lead_to(failed)
            point = self._hold(place, context, flow.template(step.input), point)
        elif tool.name == KEEP:
            self._keeps.append((keep := Call(place, [], KEEP), cleared := Assign([])))
            point = _call(keep, context, point)
            point.lead_to(failed)
            point = point.then(cleared)
        elif not only_reads(tool, step.input):
            point = _call(
                Call(place, _deliveries(tool, _as_sent(tool, flow.template(step.input))), tool.name),
                context,
                point,
            )
        # A call that fails may have happened, so it has used its approvals by now.
        point.lead_to(failed)
        result = of_schema(tool.output_schema) if tool.pure else self._row(step)
        if result.kind == "number" and step.assign_to and (types := flow.analysis.inference):
            result = replace(result, currency=types.value_at(Path((step.assign_to,)), None).type.currency)
        return point.then(flow.assign(step.assign_to, place, result), Event(place, "result", result))

    def _row(self, step: ToolStep) -> Domain:
        name = step.input.get("table") if isinstance(step.input, dict) else None
        table = (self._catalog.tables or {}).get(name) if isinstance(name, str) else None
        if table is None or step.tool not in ("rows.get", "rows.find"):
            return ANYTHING
        # A column may be empty, and its limits may be newer than the row.
        columns = of_fields(table.columns, entered=False).members
        members = {
            key: replace(column, optional=True, low=None, high=None, places=None)
            for key, column in columns.items()
        }
        row = Domain("object", members=members)
        return replace(row, optional=True) if step.tool == "rows.get" else Domain("list", items=row)

    def _hold(self, place: Place, context: Context, given: Term, point: Point) -> Point:
        table = part_of(given, ("table",))
        if context.lists:
            self._holds.append(_Hold(place, table, None))
            return point
        # A copy of a step holds the same amount once more, just as a second visit to it does.
        key = (given, *place.branches.items())
        if (variable := self._held.get(key)) is None:
            variable = self._held[key] = self._variables.new()
            self._holds.append(_Hold(place, table, variable))
        held = Point()
        for is_again, value in ((False, given), (True, Source(place.name, Domain("object")))):
            tested = point.then(Assume(facts.exists(Read(variable), holds=is_again), is_structural=True))
            tested.then(Assign([(variable, value)])).lead_to(held)
        return held

    def finish(self) -> None:
        """Only now are all the holds known that a step may keep."""
        for keep, cleared in self._keeps:
            for place, table, variable in self._holds:
                if variable is None or keep.place.is_beside(place):
                    keep.deliveries.append(Delivery("table", table, Source(place.name)))
                    continue
                keep.deliveries.append(Delivery("table", table, Read(variable), facts.exists(Read(variable))))
                if not keep.place.branches:
                    cleared.values.append((variable, NOTHING))

    def _agent(self, step: AgentStep | TeamStep, place: Place, context: Context, point: Point) -> Point:
        """Under a rule an agent's call opens a card of its own, so these calls matter only to a survey."""
        for name, is_asked in dict(self._tools_of(step)).items():
            if name == HOLD:
                self._holds.append(_Hold(place, Source(place.name), None))
            elif (tool := self._catalog.tools.get(name)) and not is_asked and not only_reads(tool, None):
                point = _call(
                    Call(place, _deliveries(tool, Source(place.name)), name, "agent"), context, point
                )
        return point

    def _tools_of(self, step: AgentStep | TeamStep) -> list[tuple[str, bool]]:
        """Each with whether a person is asked first. Those for which nobody is come last."""
        agents, tools = self._catalog.agents, []
        if isinstance(step, AgentStep):
            for agent in filter(None, map(agents.get, step.among or [step.agent_id or ""])):
                tools += [(name, name in agent.needs_approval) for name in agent.tools]
        elif team := self._catalog.teams.get(step.team_id):
            for member in team.members:
                if own := agents.get(member.agent_id):
                    tools += [(name, name in own.needs_approval) for name in member.tools_from(own)]
        return sorted(tools, key=lambda tool: not tool[1])

    def clear_answer(self, step: CheckpointStep, flow: FlowCall) -> Assign:
        answer = [(flow.variable(step.assign_to), NOTHING)] if step.assign_to else []
        return Assign([*answer, *_no_details(step, flow)])

    def _checkpoint(
        self, step: CheckpointStep, place: Place, flow: FlowCall, point: Point, failed: Point | None
    ) -> Iterator[Point]:
        """Gives a point for each way in which the card can be settled."""
        answer = flow.variable(step.assign_to) if step.assign_to else self._variables.new()
        approving = self._approving.get(place.name, step.approving)
        offered: list[Json] | None = [True, False] if step.form else step.options
        if offered is not None:
            approving = [option for option in offered if any(same(option, other) for other in approving)]
        choice = Domain("choice", options=offered) if offered else ANYTHING if step.options_from else None
        result, keys = choice or Domain("text"), Keys()
        if step.fields is not None:
            members = of_fields(step.fields, entered=True).members
            result, keys = (
                Domain("object", members={**members, **({"choice": choice} if choice else {})}),
                ("choice",),
            )
        source = Source(("answer", *place.name), result, place.node.label)
        answered = Domain("object", members={"answered": Domain("choice", options=[True])})
        details = [flow.unknown(step.details_to, place, answered)] if step.details_to else []
        if approving:
            # A veto that names an approving answer lets one person settle the card.
            is_vetoed = step.veto is not None and _loosely(step.veto) in map(_loosely, approving)
            people = 1 if is_vetoed else step.quorum or 1
            card = Card(place, step, approving, audiences.of_card(step), people, _shown(step, flow), answer)
            point = point.then(Ask(card))
            assign = Assign([(answer, source), *details], (keys, approving))
            yield point.then(Approve(card)).then(assign, Event(place, "approval", result))
        others = offered and [option for option in offered if option not in approving]
        if offered is None and approving:
            yield point.then(
                Assign([(answer, source), *details], (keys, approving), True), Event(place, "result", result)
            )
        elif others is None or others:
            yield point.then(
                Assign([(answer, source), *details], (keys, others) if others else None),
                Event(place, "result", result),
            )
        if step.enough is not None:
            yield point.then(Assign([(answer, NOTHING), *details]), Event(place, "result"))
        if step.default is not None:
            yield point.then(
                Assign([(answer, _literal(step.default)), *_no_details(step, flow)]), Event(place, "default")
            )
        point.lead_to(failed)


def _call(call: Call, context: Context, point: Point) -> Point:
    for entry in context.lists:
        entry.calls.append(call)
    return point.then(call)


def _deliveries(tool: ToolSignature, given: Term) -> list[Delivery]:
    if tool.connection is not None:
        return [Delivery("connection", constant(tool.connection), given)]
    named = ((kind, part_of(given, (key,))) for key, kind in target_keys(tool).items())
    found = [Delivery(kind, name, given) for kind, name in named if name != NOTHING]
    return found or [Delivery("other", constant(tool.name), given)]


def _as_sent(tool: ToolSignature, given: Term) -> Term:
    def sent(key: str, part: Term) -> Term:
        if key == "method":
            return constant(normal_method(part.value)) if isinstance(part, Constant) else Source((key,))
        return replace(part, is_address=True) if key in tool.addresses and isinstance(part, Text) else part

    if not isinstance(given, Group):
        return given
    return Group(tuple((key, sent(key, part)) for key, part in given.members))


def _shown(step: CheckpointStep, flow: FlowCall) -> list[Term]:
    """A card that is raised again has cleared its own answer, so it cannot be relied on to show that."""
    slots = [piece for piece in parse_template(step.question).pieces if isinstance(piece, Path)]
    own = {flow.variable(key) for key in (step.assign_to, step.details_to) if key}
    terms = map(flow.read, [*(step.reads or ()), *slots])
    return [term for term in terms if isinstance(term, Read) and term.variable not in own]


def _no_details(step: CheckpointStep, flow: FlowCall) -> list[tuple[int, Term]]:
    nobody = group({"answered": constant(False), "votes": Group((), True)})
    return [(flow.variable(step.details_to), nobody)] if step.details_to else []


def _literal(value: Json) -> Term:
    if type(value) is dict:
        return Group(tuple((key, _literal(part)) for key, part in value.items()))
    if type(value) is list:
        return Group(tuple((str(n), _literal(part)) for n, part in enumerate(value)), True)
    return constant(value)


def _loosely(answer: Json) -> str:
    return spell(answer).strip().casefold()
