"""The words by which a card is found: what it shows its reviewers, and nothing else of its run."""

from flowstudio.engine.effects import Card
from flowstudio.runs.runner import OpenRun
from flowstudio.web.searching import searchable, texts_in

MAX_SEARCHED_CARD_LENGTH = 50_000  # it is worked out while the run's commit holds the database


def fold_card(run: OpenRun, card: Card, label: str) -> str:
    asker = run.head.facts["startedBy"]["name"] if run.row.starter_id else None
    heading = [run.flow.definition.name, run.row.title, asker, label, card.question]
    facts = [[fact["label"], fact["value"]] for fact in card.reads]
    form = [[field.get("label"), field.get("default")] for field in card.fields or ()]
    shown = "\n".join(texts_in([heading, card.options, form, facts]))
    return searchable(shown[:MAX_SEARCHED_CARD_LENGTH])
