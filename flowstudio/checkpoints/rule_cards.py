"""The cards that approval rules rely on: what approving them allows, and who may be given them."""

from collections.abc import Iterable
from functools import partial

from flowstudio.checkpoints.roster import Roster
from flowstudio.engine.agents.tool_calls import lacking_rule
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Card, People
from flowstudio.engine.core.execution import ToolUseFrame
from flowstudio.engine.core.votes import requesters
from flowstudio.engine.rules.allowance import describe_allowance
from flowstudio.engine.rules.book import targets_within
from flowstudio.engine.rules.look_ahead import Outlook, look_ahead
from flowstudio.flows.rule_keeping import find_standing
from flowstudio.language.rules import Rule
from flowstudio.runs.runner import OpenRun


def _outlook(run: OpenRun, card: Card) -> Outlook:
    if not (run.rules.rules and targets_within(run.rules, run.flow)):
        return Outlook(is_certain=True)
    directory = partial(find_standing, run.row.workspace_id)
    return look_ahead(run.flow, run.execution, card, run.rules, directory, run.now)


def allowance_of(run: OpenRun, card: Card, roster: Roster) -> list[str]:
    """Nothing is claimed for a card whose people do not count."""
    if not (outlook := _outlook(run, card)).calls:
        return []
    addressed = roster.resolve(card.assignees, run.row.starter_id)
    outlook.calls = [
        call
        for call in outlook.calls
        if any(addressed & _who_counts(demand.rule, run, card, roster) for demand in call.demands)
    ]
    return describe_allowance(run.flow, card, outlook, run.rules) if outlook.calls else []


def rules_relying_on(run: OpenRun, card: Card, roster: Roster) -> list[tuple[Rule, set[int]]]:
    """Each with the people who count for it. Where the way on is not known, it errs on the safe side."""

    def with_people(rules: Iterable[Rule]) -> list[tuple[Rule, set[int]]]:
        return [(rule, _who_counts(rule, run, card, roster)) for rule in rules]

    if card.by_agent:
        return with_people(_rule_asked_for(run, card))
    outlook, addressed = _outlook(run, card), roster.resolve(card.assignees, run.row.starter_id)
    if outlook.is_certain:
        lacking = with_people(demand.rule for call in outlook.calls for demand in call.demands)
        return [(rule, people) for rule, people in lacking if not addressed or people & addressed]
    targets = targets_within(run.rules, run.flow)
    possible = with_people(rule for target in targets for rule in run.rules.rules[target])
    requesting = {roster.find(name, any_role=True) for name in requesters(run.head.facts)}
    return [(rule, people) for rule, people in possible if addressed - requesting <= people]


def _rule_asked_for(run: OpenRun, card: Card) -> list[Rule]:
    """The next rule to be met, if the card was opened for a rule. Each other rule gets a card of its own."""
    context = ExecutionContext(run.flow, run.execution, run.now, run.rules)
    frame = context.find(card.frame)
    if not (isinstance(frame, ToolUseFrame) and frame.asks_for_rule):
        return []
    lacking = lacking_rule(context, frame, frame.use.read_arguments())
    return [lacking.demand.rule] if lacking else []


def _who_counts(rule: Rule, run: OpenRun, card: Card, roster: Roster) -> set[int]:
    """Among those whose role lets them answer the card."""
    named, any_role = None, bool(card.assignees and card.assignees.any_role)
    if approvers := rule.approvers:
        named = People(approvers.users or [], approvers.groups or [], approvers.manager, any_role=any_role)
    requesting = {roster.find(name, any_role=any_role) for name in requesters(run.head.facts)}
    return roster.resolve(named, run.row.starter_id) - requesting
