"""Release 0.1.0 kept votes only in the cards' tables."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import TextField, Value
from django.db.models.functions import Replace

from flowstudio.language import codec
from flowstudio.runs import parts
from flowstudio.runs.models import OpenEffect, Run, RunPart
from tests.support.flows import flow
from tests.support.runs import ask, four_eyes

pytestmark = pytest.mark.django_db(transaction=True)


def upgrade_from_the_first_release(places):
    """`places` has the `items` that it stored for a step inside a for-each."""
    for row in RunPart.objects.all():
        part = {key: value for key, value in codec.loads(row.text).items() if "nswerers" not in key}
        for key in ("votes", "excluded"):
            part.get("wait", {}).pop(key, None)
        RunPart.objects.filter(run=row.run_id, key=row.key).update(text=codec.dumps(part))
    for effect in OpenEffect.objects.filter(kind="checkpoint"):
        del effect.shown["reference"]
        OpenEffect.objects.filter(id=effect.id).update(shown=effect.shown | {"people": ["someone"]})
    Run.objects.update(head=Replace("head", Value(',"unverified":true'), output_field=TextField()))
    parts._remembered.clear()
    call_command("migrate", "checkpoints", "0001", verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute("SELECT id, text FROM checkpoints_checkpoint")
        for card_id, text in cursor.fetchall():
            card = codec.loads(text)
            place = [card["step"], places(card), card_id]
            cursor.execute("UPDATE checkpoints_checkpoint SET step = %s, items = %s WHERE id = %s", place)
    call_command("migrate", verbosity=0)


def test_half_voted_cards_finish_and_earlier_answerers_stay_barred(runs, cast):
    voting = runs.start(flow("vote", ask(quorum=2, assignTo="answer", detailsTo="how")))
    (card,) = runs.cards()
    runs.answer(card, "yes", comment="Fine.")
    failed = runs.start(flow("both", four_eyes(timeoutMs=1000)))
    runs.answer(next(card for card in runs.cards() if card["step"] == "first"), "yes")
    runs.later(1000)

    upgrade_from_the_first_release(lambda card: "")

    assert runs.get(voting)["waitingFor"][0]["people"] == ["admin", "second-reviewer"]
    runs.answer(card, "yes", cast.admin)
    cast_votes = runs.get(voting)["state"]["how"]["votes"]
    assert [(vote["by"], vote["comment"]) for vote in cast_votes] == [("reviewer", "Fine."), ("admin", None)]
    again = runs.author.post(f"runs/{failed}/retry/", {}).json()
    assert again["waitingFor"][0]["people"] == ["admin", "second-reviewer"]


def test_an_answer_about_one_item_still_bars_nobody_from_another(runs, cast):
    steps = [
        ask(quorum=2, timeoutMs=1000, default="no", next="check"),
        ask("check", excludeAnswerersOf=["ask"]),
    ]
    each = {"name": "each", "kind": "map", "over": [1, 2], "concurrency": 2, "steps": steps, "start": "ask"}
    run = runs.start(flow("f", each))
    runs.answer(runs.cards()[0], "yes")

    upgrade_from_the_first_release(lambda card: f"{card['frame']}/")

    runs.later(1000)
    assert ["reviewer" in wait["people"] for wait in runs.get(run)["waitingFor"]] == [False, True]


def test_the_next_card_of_a_run_from_a_public_form_says_that_its_sender_is_unverified(runs, api):
    runs.publish(flow("f", {"name": "pause", "kind": "wait", "forMs": 1, "next": "ask"}, ask(), input=[]))
    link = runs.author.post("flows/f/triggers/", {"kind": "form"}).json()["url"]
    api(None).post(f"forms/{link.split('/')[-2]}/", {"input": {}})

    upgrade_from_the_first_release(lambda card: "")

    runs.later(1)
    assert [card["unverifiedSender"] for card in runs.cards()] == [True]


def test_stored_runs_are_numbered_as_they_started_and_retries_keep_their_number(runs):
    runs.publish(flow("f", ask(timeoutMs=1000)))
    runs.publish(flow("other"))
    chain = [runs.start("f")]
    runs.later(1)
    other, second = runs.start("other"), runs.start("f")
    for _ in range(2):
        runs.later(1000)
        chain.append(runs.author.post(f"runs/{chain[-1]}/retry/", {}).json()["id"])

    upgrade_from_the_first_release(lambda card: "")

    shown = [runs.get(run) for run in chain]
    assert [(run["number"], run["requestId"]) for run in shown] == [(1, chain[0])] * 3
    assert [(run["continuedAs"], run["retriedAs"]) for run in shown] == [
        (run, run) for run in [*chain[1:], None]
    ]
    assert [runs.get(run)["number"] for run in (second, other, runs.start("f"))] == [2, 1, 3]
