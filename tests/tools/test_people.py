"""Looking a person up, and writing to one, in real runs."""

import pytest

from tests.checkpoints.test_who_answers import change
from tests.support.flows import flow
from tests.support.runs import ask
from tests.tools.test_outside_tools import finish, use

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_managers_manager_is_two_steps_and_can_be_mailed_and_asked(runs, cast, mailbox):
    change(runs, "reviewer", manager="auditor")
    change(runs, "auditor", fullName="Ada Lee")
    email = {"to": '{{$.top.name}}; "Kim, Jo" <jo@example.com>', "cc": "{{$run.startedBy.name}}"}
    steps = [
        use("person.find", "boss", input={"person": "{{$run.startedBy.manager}}"}, next="top"),
        use("person.find", "top", input={"person": "{{$.boss.manager}}"}, next="mail"),
        use("email.send", "mail", input=email | {"subject": "Hi", "text": "Hi"}, next="ask"),
        ask(assignees={"from": "$.top.name", "anyRole": True}),
    ]
    run = finish(runs, runs.start(flow("f", *steps, input=[]), by=cast.member))
    boss = {"name": "reviewer", "email": "reviewer@example.com", "manager": "auditor", "groups": ["finance"]}
    assert (run["state"]["boss"], run["state"]["top"]["fullName"]) == (boss, "Ada Lee")
    assert mailbox.received[0].recipients == ["auditor@example.com", "jo@example.com", "member@example.com"]
    assert run["waitingFor"][0]["people"] == ["auditor"]


def test_nothing_is_found_or_sent_for_someone_unknown_removed_or_without_an_address(runs, mailbox):
    change(runs, "member", active=False)
    change(runs, "auditor", email=None)
    runs.publish(flow("find", use("person.find", input={"person": "{{$.who}}"})))
    runs.publish(flow("mail", use("email.send", input={"to": "{{$.who}}", "subject": "Hi", "text": "Hi"})))
    for id, who, cause in [
        ("find", "outsider", "Nobody in this workspace is called “outsider”."),
        ("find", "member@example.com", "member has been removed from this workspace."),
        ("mail", "outsider", "“outsider” is not a list of email addresses or people."),
        ("mail", "admin, member", "member has been removed from this workspace."),
        ("mail", "auditor", "auditor has no email address."),
    ]:
        assert finish(runs, runs.start(id, {"who": who}))["error"]["message"].endswith(cause)
    assert mailbox.received == []
