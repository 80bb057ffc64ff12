import pytest
from django.db import connection

from flowstudio.language import codec
from flowstudio.runs import comments
from flowstudio.runs.models import Run
from tests.support.claims import MARKER, tables_holding
from tests.support.flows import create, flow
from tests.support.orders import order
from tests.support.runs import ask, tool


@pytest.fixture
def page(api):
    return lambda person, run: api(person).get(f"runs/{run}/request/").json()


@pytest.fixture
def say(api):
    return lambda person, run, text: api(person).post(f"runs/{run}/comments/", {"text": text})


def thread(orders, run):
    return [
        (said["by"], said["text"]) for said in orders.member.get(f"runs/{run}/comments/").json()["results"]
    ]


def told(view):
    return [(entry["kind"], entry["by"], entry["label"], entry["choice"]) for entry in view["timeline"]]


def test_the_requester_follows_the_whole_request_from_any_of_its_runs(orders, runs, cast, page):
    first = orders.start()
    view = page(cast.member, first)
    assert (view["upcoming"], view["waitingFor"][0]["people"]) == (["Finance", "Buy"], ["reviewer"])
    orders.approve()
    orders.send_back(person=cast.second_reviewer)
    assert page(cast.member, first)["canCorrect"]
    second = orders.resubmit(first, note="Thanks").json()["id"]
    orders.approve()
    orders.approve(cast.second_reviewer)
    runs.reply(*runs.work())

    view = page(cast.member, first)
    assert (view["id"], view["outcome"], view["canCorrect"], view["upcoming"]) == (
        second,
        "ordered",
        False,
        [],
    )
    assert view["values"]["input"] == {"reference": "A-1", "quantity": 3, "note": "Thanks"}
    assert view["values"]["message"] == "Ordered. Thanks"
    assert told(view) == [
        ("sent", "member", None, None),
        ("answered", "reviewer", "Manager", "yes"),
        ("sent-back", "second-reviewer", None, None),
        ("resubmitted", "member", None, None),
        ("answered", "reviewer", "Manager", "yes"),
        ("answered", "second-reviewer", "Finance", "yes"),
        ("completed", None, None, None),
    ]


def test_the_starter_of_a_retry_sees_what_they_sent_and_none_of_its_state(orders, runs, cast, page):
    secret = {"name": "keep", "kind": "tool", "tool": "data.set", "input": {"a": MARKER}, "assignTo": "kept"}
    steps = [secret | {"next": "pick"}, ask("pick", options=None, next="ask"), ask(timeoutMs=1)]
    run = orders.start(flow("f", *steps))
    runs.answer(orders.card(), MARKER, comment=MARKER)
    runs.later(1)
    retry = runs.author.post(f"runs/{run}/retry/", {}).json()["id"]
    shown = orders.member.get(f"runs/{retry}/").json()
    assert (shown["input"], shown["number"]) == ({"reference": "A-1", "quantity": 5}, 1)
    assert MARKER not in str([shown, page(cast.member, run), thread(orders, run)])
    assert [kind for kind, *_ in told(page(cast.member, run))][2:] == ["expired", "failed", "retried"]


def test_a_past_approver_sees_how_it_stands_and_only_their_own_cards_facts(orders, runs, cast, page, api):
    definition = order(title="{{$.reference}}")
    definition["steps"][1]["reads"] = ["$.note"]
    run = orders.start(definition, note=MARKER)
    assert api(cast.second_reviewer).get(f"runs/{run}/request/").status_code == 404  # no card yet
    orders.approve()
    orders.approve(cast.second_reviewer)
    runs.reply(*runs.work())
    view = page(cast.reviewer, run)
    assert (view["status"], view["outcome"], view["values"]) == ("completed", "ordered", None)
    assert [[fact["value"] for fact in card["reads"]] for card in view["cards"]] == [["A-1", 5]]
    assert MARKER not in str(view)


def test_someone_who_handed_their_card_on_keeps_the_thread_and_loses_the_facts(orders, runs, cast, page, api):
    run = orders.start(order(title="{{$.reference}}"))
    api(cast.reviewer).post(f"checkpoints/{orders.card()['id']}/reassign/", {"people": ["admin"]})
    view = page(cast.reviewer, run)
    assert (view["title"], view["cards"]) == ("Order", [])


def test_one_thread_spans_the_runs_and_counts_on_the_card(orders, runs, cast, say):
    run = orders.start()
    assert say(cast.reviewer, run, " Why five? ").json()["text"] == "Why five?"
    assert [notice["kind"] for notice in orders.member.get("notices/").json()["results"]] == ["commented"]
    again = orders.resubmit(run).json()["id"]
    say(cast.member, run, "Three will do.")
    assert say(cast.member, again, " ").status_code == 422
    said = [("reviewer", "Why five?"), ("member", "Three will do.")]
    assert (thread(orders, run), thread(orders, again), orders.card()["commentCount"]) == (said, said, 2)
    records = runs.api(cast.auditor).get("audit/?action=run.commented").json()["results"]
    assert [record["actor"] for record in records] == ["member", "reviewer"]
    assert orders.is_intact()


def test_a_full_thread_still_takes_the_reason_for_a_refusal(orders, runs, cast, say, monkeypatch):
    monkeypatch.setattr(comments, "MAX_COMMENTS", 1)
    run = orders.start()
    assert [say(cast.member, run, "Hello").status_code for _ in range(2)] == [201, 409]
    runs.answer(orders.card(), "no", comment="Too dear.")
    assert thread(orders, run)[-1] == ("reviewer", "Too dear.")


@pytest.mark.parametrize(
    ("card", "answer", "reaches"),
    [
        ({}, "no", True),
        ({}, "yes", False),
        ({"options": None, "form": "yes-no"}, False, True),
        ({"approves": ["no"]}, "no", False),
        ({"fields": []}, {"choice": "no"}, True),
        ({"quorum": 2}, "no", True),
        ({"options": None, "optionsFrom": "$.all"}, "b", False),
        ({"enough": "Pass"}, None, False),
    ],
)
def test_only_a_refusals_comment_reaches_the_requester(orders, runs, cast, page, card, answer, reaches):
    run = orders.start(flow("f", ask(**card)), all=["a", "b"])
    path = f"checkpoints/{orders.card()['id']}/"
    runs.api(cast.reviewer).post(f"{path}comments/", {"text": MARKER})
    assert runs.answer(orders.card(), answer, comment="Because.").status_code == 200
    assert thread(orders, run) == [("reviewer", "Because.")] * reaches
    assert not any(text in str(page(cast.member, run)) for text in (MARKER, "Because."))


def test_what_the_first_release_kept_from_people_stays_kept(orders, runs, cast, page):
    run = orders.start()
    runs.answer(orders.card(), "yes", comment=MARKER)
    head = codec.loads(Run.objects.get().head)
    del head["facts"]["number"]
    Run.objects.update(head=codec.dumps(head))
    for person in (cast.member, cast.reviewer):
        view = page(person, run)
        assert (told(view)[1], view["upcoming"]) == (("answered", None, "Manager", None), [])
    assert page(cast.reviewer, run)["waitingFor"] == []
    assert told(page(cast.auditor, run))[1] == ("answered", "reviewer", "Manager", "yes")


def test_a_comment_is_mailed_to_those_in_the_conversation(orders, cast, say, mailbox):
    run = orders.start(flow("f", ask(assignees={"groups": ["finance"]}), title="{{$.reference}}"))
    mailbox.deliver()

    def mailed(person, text):
        say(person, run, text)
        return sorted(mail.recipients[0].partition("@")[0] for mail in mailbox.deliver())

    assert mailed(cast.member, "Anyone?") == ["reviewer", "second-reviewer"]
    assert mailed(cast.reviewer, "Yes?") == ["member"]
    assert mailed(cast.member, "It is urgent.") == ["reviewer"]
    mail = mailbox.received[-1]
    assert (mail["Subject"], "> It is urgent." in mail.get_content()) == ("member commented on F #1", True)


def test_erasure_takes_the_thread_the_reasons_and_every_submission(orders, runs, cast, say, page, mailbox):
    run = orders.start(reference=MARKER)
    say(cast.reviewer, run, MARKER)
    orders.send_back(MARKER)
    again = orders.resubmit(run).json()["id"]
    say(cast.member, run, MARKER)
    mailbox.deliver()
    runs.answer(orders.card(), "no", comment=MARKER)
    orders.member.post(f"runs/{again}/withdraw/")
    assert runs.api(cast.admin).post(f"runs/{again}/erase/", {"reason": "Asked"}).status_code == 200

    assert tables_holding(MARKER) == set()
    assert runs.get(run)["sentBack"] == {"by": "reviewer", "comment": None}
    assert (runs.get(run)["input"], page(cast.member, run)["values"]["input"]) == (None, None)
    assert (thread(orders, run)[0], say(cast.member, run, "Hello").status_code) == (("reviewer", None), 409)
    assert orders.is_intact()


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE runs_comment SET text = '\"Forged\"'",
        "DELETE FROM runs_comment",
        "UPDATE runs_run SET number = 7",
        "UPDATE runs_run SET head = replace(head, 'Too many', 'Too few')",
    ],
)
def test_verification_notices_a_changed_comment_number_or_reason(orders, cast, say, tampering):
    say(cast.member, orders.start(), "Hello")
    orders.send_back()
    connection.cursor().execute(tampering)
    assert not orders.is_intact()


def test_a_called_flow_reads_the_requests_number_and_a_changed_value_is_what_is_sent(orders, runs, cast):
    create(
        runs.author, flow("inner", tool("buy", input={"json": ["{{$run.number}}", "{{$.n}}"]})), publish=True
    )
    steps = [
        ask(options=None, fields=[{"name": "fewer", "type": "number"}], assignTo="reply", next="change"),
        {
            "name": "change",
            "kind": "tool",
            "tool": "data.change",
            "input": {"value": "{{$.reply.fewer}}"},
            "assignTo": "quantity",
            "next": "call",
        },
        {"name": "call", "kind": "subflow", "flowId": "inner", "input": {"n": "{{$.quantity}}"}},
    ]
    run = orders.start(flow("f", *steps, input=[{"name": "quantity", "type": "number"}]))
    runs.answer(orders.card(), {"fewer": 3})
    assert [claim.call.input["json"] for claim in runs.work()] == [[1, 3]]
    assert orders.member.get(f"runs/{run}/").json()["input"] == {"quantity": 5}
