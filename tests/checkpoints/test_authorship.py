import pytest

from tests.support.crew import asks, says
from tests.support.runs import ask

SUMMARY = asks("sum", label="Summary", assignTo="reply", next="ask")
AMOUNT = {"name": "amount", "type": "number"}


def shown(crew):
    return [(fact["label"], fact["value"], fact["byAi"]) for fact in crew.runs.cards()[0]["reads"]]


def test_a_card_names_an_agents_text_plainly_and_says_that_an_ai_wrote_it(crew):
    crew.agent()
    crew.script(says("Two desks."))
    crew.play(SUMMARY, ask(reads=["$.amount", "$.reply"]), given={"amount": 5}, input=[AMOUNT])
    assert shown(crew) == [("amount", 5, False), ("Summary", "Two desks.", True)]


def test_a_text_that_a_later_step_replaced_is_not_put_down_to_the_ai(crew):
    crew.agent()
    crew.script(says("Two desks."))
    mend = {"name": "mend", "kind": "tool", "tool": "data.set", "input": "Three.", "assignTo": "reply"}
    crew.play(SUMMARY | {"next": "mend"}, mend | {"next": "ask"}, ask(reads=["$.reply"]))
    assert shown(crew) == [("reply", "Three.", False)]


@pytest.mark.parametrize(
    ("fields", "given", "label"),
    [([], {}, "Summary"), ([{"name": "reply", "type": "text"}], {"reply": "Mine."}, "reply")],
)
def test_what_a_skipped_agent_leaves_is_not_put_down_to_it(crew, fields, given, label):
    crew.agent()
    skipped = SUMMARY | {"skipIf": {"path": "$.amount", "operator": "equals", "value": 5}}
    crew.play(skipped, ask(reads=["$.reply"]), given={"amount": 5} | given, input=[AMOUNT, *fields])
    assert shown(crew) == [(label, given.get("reply"), False)]
