from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.checkpoints import search
from tests.support.flows import flow
from tests.support.runs import ask


@pytest.mark.parametrize("few_runs", [0, 1_000])
def test_cards_are_found_by_their_words_or_title_in_any_letter_case(runs, api, cast, monkeypatch, few_runs):
    monkeypatch.setattr(search, "_FEW_RUNS", few_runs)
    runs.publish(flow("f", ask(question="Pay {{$.who}}?"), title="{{$.title}}"))
    first = runs.start("f", {"who": 'Émile "E" (5%)', "title": "Straße"})
    second = runs.start("f", {"who": "Иван", "title": "Taxi"})

    def found(text):
        cards = api(cast.reviewer).get(f"checkpoints/?q={quote(text)}").json()["results"]
        return {card["runId"] for card in cards}

    assert [found(text) for text in ("STRASSE", "éMILE", 'émile "e" (5%', '"e"')] == [{first}] * 4
    assert [found(text) for text in ("иВАН", "taxi", "PAY", "èmile")] == [
        {second},
        {second},
        {first, second},
        set(),
    ]


def test_a_longer_list_of_cards_takes_no_more_queries(runs):
    runs.publish(flow("f", ask()))
    counts = []
    for length in (1, 2, 3):
        runs.start("f")
        with CaptureQueriesContext(connection) as queries:
            assert len(runs.cards()) == length
        counts.append(len(queries))
    assert counts[1] == counts[2] > 0
