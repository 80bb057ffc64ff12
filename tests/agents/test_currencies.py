from tests.support.crew import asks, says, texts

PRICE = {"name": "price", "type": "number", "currency": "USD"}
ORDER = {
    "input": [
        {"name": "amount", "type": "number", "currency": "EUR"},
        {"name": "tip", "type": "number", "currency": "EUR", "required": False},
        {"name": "lines", "type": "list", "items": {"type": "object", "fields": [PRICE]}},
        {"name": "count", "type": "number"},
    ],
    "given": {"amount": 1200, "lines": [{"price": 5}], "count": 3},
}
IN_EUROS = "\n\n## Currencies\n\n- $.amount (1200) is in EUR"


def told(crew, *steps, reply="Done."):
    crew.script(says(reply))
    crew.play(*steps, **ORDER)
    (request,) = crew.requests
    return texts(request)[0]


def test_an_agent_is_told_the_currency_of_each_amount_that_it_is_given(crew):
    crew.agent()
    assert told(crew, asks(prompt="Check {{amount}}.", reads=["$.lines", "$.tip", "$.amount"])) == (
        'Check 1200.\n\n## $.lines\n\n[{"price":5}]\n\n## $.amount\n\n1200'
        f"{IN_EUROS}\n- $.lines.*.price is in USD"
    )


def test_an_agent_that_is_given_no_amount_hears_of_none(crew):
    crew.agent()
    assert told(crew, asks(prompt="Count to {{count}}.")) == "Count to 3."


def test_a_team_is_told_the_currency(crew):
    crew.agent()
    crew.team({"name": "ada", "agentId": "clerk"})
    step = {"name": "ask", "kind": "team", "teamId": "desk", "prompt": "Check {{amount}}."}
    assert told(crew, step) == f"Check 1200.{IN_EUROS}"


def test_a_branchs_question_comes_with_the_currency_of_its_own_amounts_only(crew):
    crew.agent()
    case = {"path": "lines.0.price", "operator": "exists", "when": "Is {{amount}} a lot?", "next": "end"}
    branch = {"name": "ask", "kind": "branch", "agentId": "clerk", "cases": [case], "otherwise": "end"}
    asked = told(crew, branch, {"name": "end", "kind": "done"}, reply={"answer": True})
    assert asked == f"Is 1200 a lot?{IN_EUROS}"
