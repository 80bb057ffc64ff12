"""A guest's link shows one card, takes one answer, and says nothing once it no longer works."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from flowstudio.checkpoints import guest_access
from flowstudio.checkpoints.guest_links import LINK_DAYS, end_undelivered_links
from flowstudio.checkpoints.models import Answer, GuestLink
from flowstudio.files.models import File
from flowstudio.language import codec
from flowstudio.mail.models import Mail
from flowstudio.project.backups.after_restore import prevent_repeats
from tests.checkpoints.test_who_answers import flagged, retry, waits
from tests.support.flows import caller, flow, save
from tests.support.history import triggers_lifted
from tests.support.mail import guest_secret
from tests.support.runs import ask

SAM, GUEST = "sam@supplier.example", {"guest": "$.to"}
BY_SAM = f"guest <{SAM}>"
DAY = 86_400_000
FORM = {"options": None, "fields": [{"name": "form", "type": "file"}, {"name": "iban", "type": "text"}]}


class Guest:
    def __init__(self, runs, mailbox):
        self.runs, self.mailbox, self.api = runs, mailbox, runs.api(None)

    def ask(self, *later_steps, to=SAM, by=None, **step):
        definition = flow("f", ask(**{"assignees": GUEST} | step), *later_steps, title="An inner title")
        return self.runs.start(definition, {"to": to, "hidden": "an inner value"}, by=by)

    def links(self):
        return [guest_secret(mail) for mail in self.mailbox.deliver() if "/guest/" in mail.get_content()]

    def works(self, secret):
        return self.api.get(f"guest/{secret}/").status_code == 200

    def answer(self, secret, value="yes", **options):
        return self.api.post(f"guest/{secret}/answer/", {"value": value}, **options)

    def upload(self, secret, value, content=b"W-9"):
        parts = {"answer": codec.dumps({"value": value}), "a": SimpleUploadedFile("w9.pdf", content)}
        body = encode_multipart(BOUNDARY, parts)
        return self.api.post(f"guest/{secret}/answer/", body, content_type=MULTIPART_CONTENT)


@pytest.fixture
def guest(runs, mailbox):
    for meter in (guest_access._refusals, guest_access._answers):
        meter._empty_at.clear()
    return Guest(runs, mailbox)


def is_intact(runs):
    return runs.api(runs.cast.auditor).post("audit/verify/").json()["intact"]


def test_a_guest_sees_one_card_and_sends_a_file_and_the_record_names_them(guest, runs, api, cast, mailbox):
    check = ask("check", reads=["$.sent.form", "$.details"])
    run = guest.ask(check, **FORM, assignTo="sent", detailsTo="details", next="check")
    (secret,) = guest.links()
    (mail,) = mailbox.received
    assert (mail["To"], mail["Subject"]) == (SAM, "Acme asks for your answer")
    assert (waits(runs, run)["people"], runs.cards(), flagged(runs)) == ([BY_SAM], [], 0)
    before = runs.events(run)
    shown = [guest.api.call(method, f"/guest/{secret}/") for method in ("GET", "HEAD")]
    shown += [guest.api.get(f"guest/{secret}/")]
    assert guest.api.get(f"guest/{secret}/answer/").status_code == 405
    assert runs.events(run) == before
    for text in (mail.as_string(), *(reply.content.decode() for reply in shown)):
        assert not any(inner in text for inner in ("inner", run, "author"))
    assert secret not in str(list(GuestLink.objects.values()) + list(Mail.objects.values()))

    assert guest.upload(secret, {"form": "a", "iban": "DE02"}).status_code == 204
    (card,) = runs.cards()
    assert api(cast.reviewer).get(f"files/{card['files'][0]}/content/").getvalue() == b"W-9"
    assert card["reads"][1]["value"]["by"] == BY_SAM
    (event,) = runs.events(run, "card-answered")
    assert (event["by"], event["guest"]) == (BY_SAM, SAM)
    (record,) = api(cast.auditor).get("audit/?action=checkpoint.answered").json()["results"]
    assert f"{record['actor']} {record['summary']}".startswith(f"guest ({SAM}) filled in the form")
    assert SAM in runs.author.get(f"runs/{run}/report/").content.decode()
    assert is_intact(runs)


def test_a_used_expired_or_guessed_link_gets_the_same_refusal(guest, runs):
    guest.ask()
    runs.start("f", {"to": SAM})
    used, expired = guest.links()
    assert guest.answer(used).status_code == 204
    runs.later(LINK_DAYS * DAY - 1)
    assert (guest.works(expired), flagged(runs)) == (True, 0)
    runs.later(1)
    assert flagged(runs) == 1
    secrets = (used, expired, "guessed", "\N{SNOWMAN}")
    for call in (lambda secret: guest.api.get(f"/guest/{secret}/"), guest.answer):
        ((status, text),) = {(reply.status_code, reply.content) for reply in map(call, secrets)}
        assert (status, b"This link does not work" in text) == (404, True)
    assert Answer.objects.count() == 1


def test_guessing_is_limited_and_does_not_lock_a_guest_out(guest, monkeypatch):
    monkeypatch.setattr(guest_access, "monotonic", lambda: 1000.0)
    guest.ask()
    (secret,) = guest.links()
    statuses = [guest.api.get(f"guest/guess{number}/").status_code for number in range(21)]
    assert (statuses, guest.works(secret)) == ([404] * 20 + [429], True)
    assert [guest.answer(secret, "perhaps").status_code for _ in range(21)] == [422] * 20 + [429]


def test_an_answer_whose_reply_was_lost_can_be_sent_again_and_counts_once(guest):
    guest.ask()
    (secret,) = guest.links()
    replies = [guest.answer(secret, headers={"Idempotency-Key": key}) for key in ("a", "a", "b")]
    assert ([reply.status_code for reply in replies], Answer.objects.count()) == ([204, 204, 404], 1)


def test_a_refused_answer_keeps_the_link_and_leaves_no_file(guest, runs, settings, monkeypatch):
    other = runs.author.upload("salaries.txt", b"x").json()["id"]
    guest.ask(**FORM)
    (secret,) = guest.links()
    stored = set(Path(settings.MEDIA_ROOT).rglob("?" * 32))
    assert "“Iban” is required" in guest.upload(secret, {"form": "a"}).json()["detail"]
    assert "sent with the answer" in guest.answer(secret, {"form": other, "iban": "1"}).json()["detail"]
    assert guest.api.get(f"guest/{secret}/files/{other}/content/").status_code == 404
    assert guest.upload(secret, {"form": "a", "iban": "1"}, bytes(22 * 2**20)).status_code == 413
    assert (File.objects.count(), set(Path(settings.MEDIA_ROOT).rglob("?" * 32))) == (1, stored)
    assert stored
    assert guest.works(secret)


def test_a_reminder_and_an_escalation_bring_links_of_which_one_answers(guest, runs):
    escalate = {"afterMs": 2 * DAY, "assignees": {"guest": "$.boss"}}
    step = ask(assignees=GUEST, remindAfterMs=DAY, escalate=escalate, timeoutMs=30 * DAY)
    run = runs.start(flow("f", step), {"to": SAM, "boss": "kim@supplier.example"})
    links = guest.links()
    for _ in range(2):
        runs.later(DAY)
        links += guest.links()
    assert [(mail["To"][:3], mail["Subject"][:8]) for mail in guest.mailbox.received] == [
        ("sam", "Acme ask"),
        ("sam", "Reminder"),
        ("kim", "Acme ask"),
    ]
    runs.later(27 * DAY)  # a link lasts until the card's deadline
    assert list(map(guest.works, links)) == [True] * 3
    assert [guest.answer(secret).status_code for secret in reversed(links)] == [204, 404, 404]
    assert runs.events(run, "card-answered")[0]["guest"] == "kim@supplier.example"


def test_a_deadline_a_retry_a_cancel_and_a_reassignment_each_end_the_link(guest, runs, api, cast):
    run = guest.ask(timeoutMs=1000)
    (first,) = guest.links()
    runs.later(1000)
    again = retry(runs, run)
    (second,) = guest.links()
    assert (guest.works(first), guest.works(second)) == (False, True)
    (card,) = api(cast.admin).get("open-cards/").json()["results"]
    api(cast.admin).post(f"checkpoints/{card['id']}/reassign/", {"people": ["reviewer"]})
    assert (guest.works(second), waits(runs, again)["people"]) == (False, ["reviewer"])
    runs.author.post(f"runs/{runs.start('f', {'to': SAM})}/cancel/")
    assert guest.links() == []


@pytest.mark.parametrize("cause", ["refused mail", "restore"])
def test_an_admin_sees_a_lapsed_link_and_sends_a_new_one(guest, runs, api, cast, mailbox, cause):
    mailbox.refusals = {SAM: "550 No such user"} if cause == "refused mail" else {}
    run, old = guest.ask(), guest.links()
    end_undelivered_links()
    if cause == "restore":
        prevent_repeats(datetime.now(UTC), [], ask_first=True)
    (card,) = api(cast.admin).get("open-cards/").json()["results"]
    assert (card["guests"], card["linkLapsed"], card["stranded"]) == ([SAM], True, True)
    mailbox.refusals = {}
    for _ in range(2):
        assert api(cast.admin).post(f"checkpoints/{card['id']}/guest-link/").status_code == 204
        old += guest.links()
    assert [secret for secret in old if guest.works(secret)] == old[-1:]
    assert (len(runs.events(run, "card-link-sent")), flagged(runs), is_intact(runs)) == (2, 0, True)


def test_erasure_leaves_no_address_or_file_and_verification_notices_another_address(guest, runs, api, cast):
    run = guest.ask(**FORM)
    guest.upload(*guest.links(), {"form": "a", "iban": "DE02"})
    with pytest.raises(IntegrityError), transaction.atomic():
        Answer.objects.update(guest="kim@supplier.example")
    with triggers_lifted():
        Answer.objects.update(guest="kim@supplier.example")
    assert not is_intact(runs)
    assert api(cast.admin).post(f"runs/{run}/erase/", {"reason": "Asked for"}).status_code in (200, 204)
    rows = [list(model.objects.values()) for model in (Answer, GuestLink, Mail, File)]
    pages = [api(cast.admin).get(path).content for path in ("audit/", f"runs/{run}/report/")]
    assert ("supplier.example" in str([rows, pages]), rows[-1], is_intact(runs)) == (False, [], True)


@pytest.mark.parametrize(
    ("to", "cause"),
    [
        (None, "There is no email address for the guest."),
        (f"{SAM}, kim@supplier.example", "is not an email address."),
        (f"{SAM}\nBcc: kim@supplier.example", "is not an email address."),
        ("Member@example.com", "The flow's rules keep out whoever has the guest's address."),
        ("member", "The flow's rules keep out whoever has the guest's address."),
    ],
)
def test_a_guest_who_cannot_be_asked_fails_the_step_with_the_cause(guest, runs, cast, to, cause):
    error = runs.get(guest.ask(to=to, by=cast.member, excludeStarter=True))["error"]
    assert (error["kind"], error["message"].endswith(cause), guest.links()) == ("nobody", True, [])


def test_a_colleague_who_answers_as_a_guest_gets_no_second_say(guest, runs, cast):
    second = ask("second", excludeAnswerersOf=["ask"], assignees={"groups": ["finance"]})
    run = guest.ask(second, to="reviewer", next="second")
    guest.answer(*guest.links())
    assert (waits(runs, run)["people"], runs.cards()) == (["second-reviewer"], [])


def test_each_item_of_a_called_flow_has_its_own_link_and_a_replay_casts_the_votes_again(guest, runs):
    each = {
        "name": "each",
        "kind": "map",
        "over": [SAM, "kim@supplier.example"],
        "as": "to",
        "concurrency": 2,
    }
    runs.publish(flow("inner", each | {"steps": [ask(assignees=GUEST)], "start": "ask"}))
    run = runs.start(caller("outer", "inner"))
    assert [guest.answer(secret).status_code for secret in guest.links()] == [204, 204]
    assert runs.get(run)["status"] == "completed"
    save(runs.author, caller("outer", "inner", label="Renamed"))
    replayed = runs.author.post("flows/outer/replay/", {"version": 2}).json()
    assert (replayed["same"], replayed["different"], replayed["undetermined"]) == (1, 0, 0)


def test_a_correction_ends_the_link_and_the_next_guest_sees_no_earlier_value(guest, runs, api, cast):
    run = guest.ask(sendBack=True, reads=["$.to"], by=cast.member)
    (first,) = guest.links()
    corrected = {"input": {"to": "kim@other.example"}}
    assert api(cast.member).post(f"runs/{run}/resubmit/", corrected).status_code == 201
    shown = guest.api.get(f"guest/{guest.links()[0]}/").content.decode()
    assert (guest.works(first), "kim@other.example" in shown, SAM in shown) == (False, True, False)


def test_without_mail_the_checker_says_so_and_the_step_fails(runs):
    definition = flow("f", ask(assignees=GUEST))
    (fault,) = runs.author.post("check/", {"definition": definition}).json()["faults"]
    assert (fault["code"], fault["at"]) == ("needs-mail", "/steps/0/assignees/guest")
    assert "no mail server is set up" in runs.get(runs.start(definition, {"to": SAM}))["error"]["message"]


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ({"assignees": {"guest": "$.count"}}, "type-mismatch"),
        ({"assignees": {"guest": "$.nothing"}}, "unknown-value"),
        ({"assignees": GUEST, "quorum": 2}, "invalid"),
    ],
)
def test_the_checker_refuses(guest, runs, step, code):
    fields = [{"name": "count", "type": "number"}, {"name": "to", "type": "text"}]
    report = runs.author.post("check/", {"definition": flow("f", ask(**step), input=fields)}).json()
    assert [fault["code"] for fault in report["faults"]] == [code]
