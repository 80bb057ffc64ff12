"""A decision table: the first rule whose conditions all hold gives the result."""

from pydantic import Field

from flowstudio.language.failures import StepError
from flowstudio.language.values import Json
from flowstudio.tools.comparing import Comparison, compared_with_field, compares, comparison_field
from flowstudio.tools.declaration import ToolData
from flowstudio.tools.pure import pure_tool


class RuleTest(ToolData):
    subject: Json = Field(None, title="If", description="The value to look at.")
    operator: Comparison = comparison_field()
    value: Json = compared_with_field("subject")


class Rule(ToolData):
    when: list[RuleTest] = Field(min_length=1, title="Conditions", description="All of them must hold.")
    result: Json = Field(title="Then the result is", description="What this rule decides.")


class DecisionTable(ToolData):
    rules: list[Rule] = Field(
        min_length=1,
        title="Rules",
        description="The first that holds wins.",
        json_schema_extra={"decisionRules": True},
    )
    otherwise: Json = Field(
        None, title="Otherwise", description="Left empty, the step fails if no rule holds."
    )


def _decide(table: DecisionTable) -> Json:
    for number, rule in enumerate(table.rules, 1):
        if all(compares(test.subject, test.operator, test.value, f"Rule {number}") for test in rule.when):
            return rule.result
    if table.otherwise is None:
        raise StepError("no-branch", "None of the rules holds, and there is no “otherwise”.")
    return table.otherwise


TOOLS = [
    pure_tool(
        name="decision.table",
        title="Look up a decision table",
        description="Gives a result by rules, such as who approves which amount.",
        takes=DecisionTable,
        gives={"title": "Result"},
        work=_decide,
    )
]
