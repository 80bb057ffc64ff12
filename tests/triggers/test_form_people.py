import pytest

from tests.support.runs import ask

NAME, WHO = {"name": "name", "type": "text"}, {"name": "who", "type": "person"}
PEOPLE = {"name": "with", "type": "list", "items": {"type": "person"}, "required": False}


@pytest.mark.parametrize(("quoted", "shown"), [("name", "Thanks, reviewer."), ("who", None)])
def test_a_visitor_gets_the_same_reply_whether_or_not_a_person_has_an_account(triggers, quoted, shown):
    thanks = {"name": "end", "kind": "done", "message": "Thanks, {{$." + quoted + "}}."}
    triggers.order(thanks, input=[NAME, WHO])
    form, typed = triggers.add("form"), ("REVIEWER@example.com", "nobody@example.com")

    replies = [triggers.send(form, {"input": {"name": "reviewer", "who": who}}) for who in typed]

    assert [(reply.status_code, reply.json()) for reply in replies] == [(201, {"message": shown})] * 2
    assert {triggers.runs.get(run["id"])["state"]["who"] for run in triggers.started()} == {
        "reviewer",
        typed[1],
    }
    assert len(form["warnings"]) == (1 if shown else 2)
    assert triggers.send(triggers.add("webhook"), {"name": "x", "who": typed[1]}).status_code == 422


@pytest.mark.parametrize(
    "answers", [{"who": "Reviewer"}, {"name": " Reviewer@Example.com"}, {"with": ["nobody", "reviewer"]}]
)
def test_whoever_a_form_names_cannot_approve_it(triggers, cast, answers):
    triggers.order(ask(excludeStarter=True), input=[NAME, WHO, PEOPLE])
    triggers.send(triggers.add("form"), {"input": {"name": "second-reviewer", "who": "x"} | answers})
    assert [len(triggers.runs.cards(one)) for one in (cast.reviewer, cast.second_reviewer)] == [0, 1]


def test_the_person_named_as_approver_is_asked_unless_also_named_as_the_sender(triggers, cast):
    triggers.order(ask(excludeStarter=True, assignees={"from": "$.who"}), input=[NAME, WHO])
    form = triggers.add("form")
    for sender in ("member@example.com", "reviewer@example.com"):
        triggers.send(form, {"input": {"name": sender, "who": "reviewer"}})
    assert sorted(run["status"] for run in triggers.started()) == ["failed", "waiting"]
    assert len(triggers.runs.cards(cast.reviewer)) == 1


@pytest.mark.parametrize("four_eyes", [True, False])
def test_an_author_is_warned_of_a_public_form_on_a_flow_that_bars_its_starter(triggers, four_eyes):
    triggers.order(ask(excludeStarter=four_eyes))
    assert ["logs out" in warning for warning in triggers.add("form")["warnings"]] == [True] * four_eyes
    assert triggers.add("webhook")["warnings"] == []
