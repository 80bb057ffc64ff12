from urllib.parse import quote

from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.audit.verification import verify
from flowstudio.checkpoints import search
from tests.support.flows import flow
from tests.support.runs import ask


def test_cards_are_found_by_the_words_and_amounts_that_they_show(runs, api, cast):
    question = ask(question="Pay {{$.who}}?", reads=["$.sum"])
    runs.publish(flow("f", question, title="{{$.title}}", name="Refunds"))
    first = runs.start("f", {"who": 'Émile "E" (5%)', "title": "Straße", "sum": 9900})
    second = runs.start("f", {"who": "Иван", "title": "Taxi", "sum": 19900})

    def found(text):
        cards = api(cast.reviewer).get(f"checkpoints/?q={quote(text)}").json()["results"]
        return {card["runId"] for card in cards}

    for text in ("STRASSE", "éMILE", 'émile "e" (5%', "emile 9.900,00", "9900.00"):
        assert found(text) == {first}, text
    assert found("иВАН") == found("taxi pay") == {second}
    assert found("PAY") == found("refunds author") == {first, second}
    assert found("quorum") == found("taxi emile") == set()


def test_a_closed_card_is_found_by_what_was_said_on_it_and_not_by_what_it_offered(runs, api, cast):
    runs.publish(flow("f", ask(question="Pay?", options=["Approve", "Reject"])))
    runs.publish(flow("g", ask(question="Pay?", form="yes-no", options=None)))
    started = [runs.start(name) for name in "fffg" if not runs.later(1)]
    approved, rejected, waiting, refused = started
    cards, reviewer = runs.cards(), api(cast.reviewer)
    runs.answer(cards[0], "Approve", comment="Quote seen, £1,200.50")
    reviewer.post(f"checkpoints/{cards[1]['id']}/comments/", {"text": "Is this Costco?"})
    runs.answer(cards[1], "Reject", cast.second_reviewer)
    runs.answer(cards[3], False)
    api(cast.admin).post(
        f"checkpoints/{cards[2]['id']}/reassign/", {"people": ["reviewer"], "comment": "Yours today"}
    )

    def found(text):
        return {card["runId"] for card in reviewer.get(f"checkpoints/?q={quote(text)}").json()["results"]}

    assert found("pay quote seen") == found("1200,5") == {approved}
    assert found("second-reviewer") == found("costco") == {rejected}
    assert found("reject") == {rejected, waiting}
    assert (found("no"), found("admin today")) == ({refused}, {waiting})

    api(cast.admin).post(f"runs/{waiting}/cancel/")
    api(cast.admin).post(f"runs/{approved}/erase/", {"reason": "Asked for"})
    assert (found("reject"), found("quote")) == ({rejected}, set())
    assert verify(cast.workspace)["runs"] == 4


def test_only_the_beginning_of_a_very_long_card_is_searched(runs, api, cast):
    runs.start(flow("f", ask(reads=["$.text"])), {"text": f"early {'and ' * 12_500}late"})
    reviewer = api(cast.reviewer)
    found = [len(reviewer.get(f"checkpoints/?q={word}").json()["results"]) for word in ("early", "late")]
    assert found == [1, 0]


def test_comments_stop_adding_to_a_card_s_words(runs, api, cast, monkeypatch):
    monkeypatch.setattr(search, "MAX_CARD_WORDS_LENGTH", 500)
    runs.start(flow("f", ask()))
    reviewer, (card,) = api(cast.reviewer), runs.cards()
    for text in ("early " + "x" * 500, "late"):
        assert reviewer.post(f"checkpoints/{card['id']}/comments/", {"text": text}).status_code == 201
    found = [len(reviewer.get(f"checkpoints/?q={word}").json()["results"]) for word in ("early", "late")]
    assert found == [1, 0]


def test_a_longer_list_of_cards_takes_no_more_queries(runs):
    runs.publish(flow("f", ask()))
    counts = []
    for length in (1, 2, 3):
        runs.start("f")
        with CaptureQueriesContext(connection) as queries:
            assert len(runs.cards()) == length
        counts.append(len(queries))
    assert counts[1] == counts[2] > 0
