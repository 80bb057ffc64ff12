from flowstudio.mail.models import Mail
from flowstudio.notices.models import Notice
from flowstudio.workspaces.models import User
from tests.support.flows import flow
from tests.support.runs import ask, tool

PAID = {"name": "end", "kind": "done", "outcome": "paid", "message": "It is on its way."}
BROKEN = {"name": "w", "kind": "wait", "forMs": 1, "requires": ["$.salary"]}


def told(client):
    return [(one["kind"], one["count"]) for one in client.get("notices/").json()["results"]]


def test_a_starter_is_told_the_result(runs, api, cast, mailbox):
    run = runs.start(flow("f", ask(next="end"), PAID, title="Taxi"), by=cast.member)
    runs.answer(runs.cards()[0], "yes")
    (mail,) = mailbox.deliver()
    assert (mail["To"], mail["Subject"]) == ("member@example.com", "Finished (paid): Taxi")
    assert {"> It is on its way.", f"http://testserver/runs/{run}/"} <= set(mail.get_content().splitlines())
    assert (told(api(cast.member)), told(api(cast.author))) == ([("completed", 1)], [])
    assert mailbox.deliver() == []


def test_the_owner_learns_why_a_run_failed_and_the_starter_only_that_it_did(runs, api, cast, mailbox):
    runs.start(flow("f", ask(next="w"), BROKEN), by=cast.member)
    runs.answer(runs.cards()[0], "yes")
    texts = {mail["To"]: "salary" in mail.get_content().lower() for mail in mailbox.deliver()}
    assert texts == {"author@example.com": True, "member@example.com": False}
    assert b"salary" not in api(cast.member).get("notices/").content.lower()
    assert (told(api(cast.member)), told(api(cast.author))) == ([("failed", 1)], [("owned-failure", 1)])


def test_many_failures_make_one_notice_and_one_mail_and_none_is_dismissed_unseen(runs, api, cast, mailbox):
    runs.publish(flow("f", BROKEN))
    for _ in range(20):
        runs.start("f", by=cast.member)
    assert [mail["Subject"] for mail in mailbox.deliver()] == ["20 runs of your flows failed"]
    (seen,) = runs.author.get("notices/").json()["results"]
    runs.start("f", by=cast.member)
    for person in (cast.admin, cast.author):
        api(person).post("notices/dismiss/", {"seen": [{"id": seen["id"], "count": seen["count"]}]})
    assert told(runs.author) == [("owned-failure", 1)]


def test_admins_are_told_when_the_owner_is_gone(runs, api, cast):
    runs.publish(flow("f", BROKEN))
    User.objects.filter(id=cast.author.id).update(is_active=False)
    runs.start("f", by=cast.member)
    assert (told(api(cast.admin)), told(api(cast.outsider))) == ([("owned-failure", 1)], [])


def test_a_run_that_ends_as_it_starts_costs_no_notice(runs, cast):
    runs.start(flow("f", PAID), by=cast.member)
    assert not Notice.objects.exists()


def test_only_its_starter_withdraws_a_request_and_is_told_only_of_anothers_cancel(runs, api, cast):
    first, member = runs.start(flow("f", ask()), by=cast.member), api(cast.member)
    people = (cast.reviewer, cast.admin, cast.member, cast.member)
    assert [api(one).post(f"runs/{first}/withdraw/").status_code for one in people] == [404, 403, 200, 409]
    assert (runs.cards(), told(member)) == ([], [])
    assert runs.events(first, "run-ended")[0]["by"] == "member"
    runs.author.post(f"runs/{runs.start('f', by=cast.member)}/cancel/")
    assert told(member) == [("cancelled", 1)]


def test_a_request_cannot_be_withdrawn_in_the_middle_of_a_payment(runs, api, cast):
    run = runs.start(flow("f", tool("pay")), by=cast.member)
    assert api(cast.member).post(f"runs/{run}/withdraw/").status_code == 409


def test_erasing_a_run_takes_its_unsent_mail_too(runs, api, cast, mailbox):
    mailbox.refusals["author@example.com"] = "452 Try later"
    run = runs.start(flow("f", BROKEN, title="For Zoë"), by=cast.member)
    mailbox.deliver()
    assert Mail.objects.get().subject.endswith("For Zoë")
    assert api(cast.admin).post(f"runs/{run}/erase/", {"reason": "Asked"}).status_code < 300
    assert list(Mail.objects.values_list("subject", "body", "due_at")) == [("", "", None)]
