"""The words by which a card is found: what it shows its reviewers, and nothing else of its run.

They are stored as two lines. The first has the options and the form's defaults, and is dropped on closing.
"""

from flowstudio.audit.wording import option_in_words
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine.core.effects import Card
from flowstudio.language.values import Json
from flowstudio.runs.runner import OpenRun
from flowstudio.text.search import searchable, texts_in

MAX_SEARCHED_CARD_LENGTH = 50_000  # it is worked out while the run's commit holds the database
MAX_CARD_WORDS_LENGTH = 200_000  # each answer or comment writes them all again


def fold_card(run: OpenRun, card: Card, label: str) -> str:
    asker = run.head.facts["startedBy"]["name"] if run.row.starter_id else None
    heading = [run.flow.definition.name, run.row.title, asker, label, card.question]
    facts = [[fact["label"], fact["value"]] for fact in card.reads]
    labels, defaults = ([field.get(key) for field in card.fields or ()] for key in ("label", "default"))
    shown = _text([heading, labels, facts])
    offered = _text([card.options, defaults])[: MAX_SEARCHED_CARD_LENGTH - len(shown)]
    return f"{searchable(offered)}\n{searchable(shown)}"


def add_words(checkpoint: Checkpoint, names: list[Json], comment: str | None, value: Json) -> None:
    """Those of an answer, a comment or a reassignment. The caller saves the card."""
    if len(checkpoint.folded_text) < MAX_CARD_WORDS_LENGTH:
        checkpoint.folded_text += searchable(_text([names, comment, option_in_words(value)]))


def without_options(folded_text: str) -> str:
    return folded_text.rpartition("\n")[2]


def _text(values: list[Json]) -> str:
    return "\n".join(texts_in(values))[:MAX_SEARCHED_CARD_LENGTH]
