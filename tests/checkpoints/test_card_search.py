from urllib.parse import quote

from django.db import connection
from django.test.utils import CaptureQueriesContext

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


def test_only_the_beginning_of_a_very_long_card_is_searched(runs, api, cast):
    runs.start(flow("f", ask(reads=["$.text"])), {"text": f"early {'and ' * 12_500}late"})
    reviewer = api(cast.reviewer)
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
