import re

from flowstudio.checkpoints.models import PendingCardEmail
from flowstudio.language.moments import iso
from tests.support.flows import flow
from tests.support.runs import ask

TO_REVIEWER = {"users": ["reviewer"]}


def heads(mails):
    return sorted((mail["To"].partition("@")[0], mail["Subject"]) for mail in mails)


def test_those_who_may_answer_get_a_link_that_answers_nothing(runs, cast, mailbox, client):
    step = ask(excludeStarter=True, reads=["$.salary"], question="Pay {{$.who}}?")
    runs.start(flow("f", step, title="For {{$.who}}"), {"who": "Zoë", "salary": "a secret"}, by=cast.admin)
    mails, (card,) = mailbox.deliver(), runs.cards()
    assert heads(mails) == [(name, "Please answer: For Zoë") for name in ("reviewer", "second-reviewer")]
    text = mails[0].get_content()
    assert ("> Pay Zoë?" in text, "a secret" in text) == (True, False)
    (link,) = re.findall(r"http\S+", text)
    assert link == f"http://testserver/inbox/{card['id']}/"

    assert client.get(link).url.startswith("/accounts/login/")
    client.force_login(cast.reviewer)
    for scan in (client.get, client.head, client.get):
        scan(link)
    assert runs.cards() == [card]


def test_many_cards_at_once_make_one_mail_and_a_closed_card_none(runs, mailbox):
    each = {"name": "each", "kind": "map", "over": list(range(40)), "concurrency": 40, "start": "ask"}
    runs.start(flow("f", each | {"steps": [ask(assignees=TO_REVIEWER)]}))
    runs.answer(runs.cards()[0], "yes")
    assert heads(mailbox.deliver()) == [("reviewer", "39 questions for you")]


def test_a_reminder_goes_to_those_yet_to_answer_and_an_escalation_to_the_new_people(runs, cast, mailbox):
    escalate = {"afterMs": 2000, "assignees": {"users": ["admin"]}}
    step = ask(assignees={"groups": ["finance"]}, quorum=2, remindAfterMs=1000, escalate=escalate)
    run = runs.start(flow("f", step, title="T"))
    mailbox.deliver()
    runs.answer(runs.cards()[0], "yes")
    runs.later(1000)
    assert heads(mailbox.deliver()) == [("second-reviewer", "Reminder: Please answer: T")]
    runs.later(1000)
    assert heads(mailbox.deliver()) == [("admin", "Please answer: T")]
    runs.later(10**9)
    told = [(one["type"], one["people"]) for one in runs.events(run, "card-reminded", "card-escalated")]
    assert told == [("card-reminded", ["second-reviewer"]), ("card-escalated", ["admin"])]


def test_without_mail_a_reminder_shows_on_the_card_and_nothing_is_queued(runs):
    runs.start(flow("f", ask(remindAfterMs=1000)))
    runs.later(999)
    assert runs.cards()[0]["remindedAt"] is None
    runs.later(1)
    assert runs.cards()[0]["remindedAt"] == iso(runs.now)
    assert not PendingCardEmail.objects.exists()


def test_a_stand_in_and_a_new_addressee_are_mailed(runs, api, cast, mailbox):
    api(cast.reviewer).post("away/", {"until": iso(runs.now + 1000), "standIn": "second-reviewer"})
    assert heads(mailbox.deliver()) == [("second-reviewer", "You stand in for reviewer")]
    runs.start(flow("f", ask(assignees=TO_REVIEWER), title="T"))
    assert [name for name, _ in heads(mailbox.deliver())] == ["reviewer", "second-reviewer"]
    api(cast.reviewer).post(f"checkpoints/{runs.cards()[0]['id']}/reassign/", {"people": ["admin"]})
    assert heads(mailbox.deliver()) == [("admin", "Please answer: T")]
