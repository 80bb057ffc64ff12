from urllib.parse import quote

import pytest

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
